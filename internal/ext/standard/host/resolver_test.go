package host

import (
	"net"
	"testing"

	dns "golang.org/x/net/dns/dnsmessage"
)

func TestQuery(t *testing.T) {
	server, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	go func() {
		packet := make([]byte, 512)
		n, client, _ := server.ReadFrom(packet)
		var message dns.Message
		if message.Unpack(packet[:n]) == nil {
			message.Answers = []dns.Resource{{
				Header: dns.ResourceHeader{Name: message.Questions[0].Name, Class: dns.ClassINET, TTL: 60},
				Body:   &dns.MXResource{Pref: 5, MX: dns.MustNewName("mx.example.test.")},
			}}
			packet, _ = message.Pack()
			_, _ = server.WriteTo(packet, client)
		}
	}()
	reply, err := resolver{server.LocalAddr().String()}.query("example.test", dns.TypeMX)
	if err != nil || len(reply.Answers) != 1 {
		t.Fatal(reply, err)
	}
	if got := wireData(reply.Answers[0]); got != "\x00\x05\x02mx\x07example\x04test\x00" {
		t.Errorf("data is %q", got)
	}
}

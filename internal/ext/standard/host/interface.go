package host

import (
	"net"
	"syscall"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// interfaceFlags gives C's IFF_ bits.
func interfaceFlags(flags net.Flags) (bits int) {
	for flag, bit := range map[net.Flags]int{net.FlagUp: 1, net.FlagBroadcast: 2, net.FlagLoopback: 8,
		net.FlagPointToPoint: 0x10, net.FlagRunning: 0x40, net.FlagMulticast: 0x1000} {
		if flags&flag != 0 {
			bits |= bit
		}
	}
	return bits
}

func describeAddress(m *vm.VM, flags net.Flags, a *net.IPNet) value.Value {
	entry, ip4, family := m.NewMap(5), a.IP.To4(), syscall.AF_INET6
	if ip4 != nil {
		family = syscall.AF_INET
	}
	m.SetStr(entry, "flags", value.Int(interfaceFlags(flags)))
	m.SetStr(entry, "family", value.Int(family))
	m.SetStr(entry, "address", m.Str(a.IP.String()))
	m.SetStr(entry, "netmask", m.Str(net.IP(a.Mask).String()))
	if ip4 != nil && flags&net.FlagBroadcast != 0 {
		last := make(net.IP, net.IPv4len)
		for i, mask := range a.Mask[len(a.Mask)-net.IPv4len:] {
			last[i] = ip4[i] | ^mask
		}
		m.SetStr(entry, "broadcast", m.Str(last.String()))
	}
	return entry.Value()
}

//php:func net_get_interfaces(): array|false
func interfaces(m *vm.VM) *value.Array {
	all, err := net.Interfaces()
	if err != nil {
		m.Warn("getifaddrs() failed: %v", err)
		return nil
	}
	result := m.NewMap(len(all))
	for _, device := range all {
		entry, unicast := m.NewMap(2), m.NewArray(0)
		addresses, _ := device.Addrs()
		for _, a := range addresses {
			if network, ok := a.(*net.IPNet); ok {
				m.Append(unicast, describeAddress(m, device.Flags, network))
			}
		}
		m.SetStr(entry, "unicast", unicast.Value())
		m.SetStr(entry, "up", value.Bool(device.Flags&net.FlagUp != 0))
		m.SetStr(result, device.Name, entry.Value())
	}
	return result
}

--TEST--
Certificates are read and checked
--FILE--
<?php
function attempt(callable $f) {
    try { $r = $f(); echo is_scalar($r) || $r instanceof Stringable || $r instanceof GMP ? var_export(is_object($r) ? "$r" : $r, true) : json_encode($r), "\n"; }
    catch (Throwable $e) { echo $e::class, ": ", $e->getMessage(), "\n"; }
}
$pem = '-----BEGIN CERTIFICATE-----
MIICfzCCAiagAwIBAgIUQwtaTuZvwC/1mJQY/ZiD265z1e4wCgYIKoZIzj0EAwIw
ZzELMAkGA1UEBhMCTk8xCjAIBgNVBAoMAUExCjAIBgNVBAsMAXgxCjAIBgNVBAsM
AXkxFTATBgNVBAMMDGV4YW1wbGUudGVzdDEdMBsGCSqGSIb3DQEJARYOYUBleGFt
cGxlLnRlc3QwHhcNMjcwMTAyMTM0ODE4WhcNMjcwMjAxMTM0ODE4WjBnMQswCQYD
VQQGEwJOTzEKMAgGA1UECgwBQTEKMAgGA1UECwwBeDEKMAgGA1UECwwBeTEVMBMG
A1UEAwwMZXhhbXBsZS50ZXN0MR0wGwYJKoZIhvcNAQkBFg5hQGV4YW1wbGUudGVz
dDBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABMvV7AmrK1DsTToWoOVW5b1e1I2j
XT5aUfhfVr3TyvfAZBjHZ+PCf7d/JwV2CQCnijW8ZqZOpGa7JUmktKBHXfGjga8w
gawwHQYDVR0OBBYEFEEYkrYJ+QBJ3bwm1+d9Par524ejMB8GA1UdIwQYMBaAFEEY
krYJ+QBJ3bwm1+d9Par524ejMA8GA1UdEwEB/wQFMAMBAf8wLQYDVR0RBCYwJIIM
ZXhhbXBsZS50ZXN0hwR/AAABgQ5hQGV4YW1wbGUudGVzdDALBgNVHQ8EBAMCAoQw
HQYDVR0lBBYwFAYIKwYBBQUHAwEGCCsGAQUFBwMCMAoGCCqGSM49BAMCA0cAMEQC
IECxROgRBj908b9no7NJfTLUTtxbjrLgZ0yxPrRKfBbRAiBvgnz9IHepVoOIFVK+
Ut1kWYHazg6rcXElFCMpd4ulmA==
-----END CERTIFICATE-----';
$info = openssl_x509_parse($pem);
unset($info['hash'], $info['purposes']);
attempt(fn() => $info);
$certificate = openssl_x509_read($pem);
attempt(fn() => [openssl_x509_fingerprint($certificate), openssl_x509_verify($pem, $certificate), openssl_x509_parse('none')]);
--EXPECT--
{"name":"\/C=NO\/O=A\/OU=x\/OU=y\/CN=example.test\/emailAddress=a@example.test","subject":{"C":"NO","O":"A","OU":["x","y"],"CN":"example.test","emailAddress":"a@example.test"},"issuer":{"C":"NO","O":"A","OU":["x","y"],"CN":"example.test","emailAddress":"a@example.test"},"version":2,"serialNumber":"0x430B5A4EE66FC02FF5989418FD9883DBAE73D5EE","serialNumberHex":"430B5A4EE66FC02FF5989418FD9883DBAE73D5EE","validFrom":"270102134818Z","validTo":"270201134818Z","validFrom_time_t":1798897698,"validTo_time_t":1801489698,"signatureTypeSN":"ecdsa-with-SHA256","signatureTypeLN":"ecdsa-with-SHA256","signatureTypeNID":794,"extensions":{"subjectKeyIdentifier":"41:18:92:B6:09:F9:00:49:DD:BC:26:D7:E7:7D:3D:AA:F9:DB:87:A3","authorityKeyIdentifier":"41:18:92:B6:09:F9:00:49:DD:BC:26:D7:E7:7D:3D:AA:F9:DB:87:A3","basicConstraints":"CA:TRUE","subjectAltName":"DNS:example.test, IP Address:127.0.0.1, email:a@example.test","keyUsage":"Digital Signature, Certificate Sign","extendedKeyUsage":"TLS Web Server Authentication, TLS Web Client Authentication"}}
["00d69eb7bfe9dbe183d7e509878f393a6ca1ced7",1,false]

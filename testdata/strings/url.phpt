--TEST--
URLs, query strings and addresses
--FILE--
<?php
function show(mixed ...$values): void {
    echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n";
}

foreach (['https://u:p@h.example:8080/a?b#c', '//h/p', 'h:80', 'mailto:a@b', 'file:///c:/x', '/p?', 'http://[::1]/', 'http:///x', 'a:99999', ''] as $url) {
    show(parse_url($url));
}
show(urlencode('a b~é'), rawurlencode('a b~'), urldecode('a+%41%4'), rawurldecode('a+%41'));
enum Size: int { case Big = 3; }
$object = new class { public $a = 1; private $hidden = 2; };
show(http_build_query([5, 'k y' => ['a b', 'n' => null, 'f' => false], 'o' => $object, 'e' => Size::Big, 'x' => 0.5], 'p_', ';', PHP_QUERY_RFC3986));
parse_str('a.b=1&c[]=2&c[]=3&d[x][ ]=4&e[f=5&+g=%41&c[1][z]=6&h', $result);
show($result);
show(ip2long('10.0.0.1'), ip2long('1.2.3'), long2ip(-1), bin2hex(inet_pton('2001:db8::1')), inet_ntop(inet_pton('::ffff:1.2.3.4')), inet_ntop('abc'));
--EXPECT--
[{"scheme":"https","host":"h.example","port":8080,"user":"u","pass":"p","path":"/a","query":"b","fragment":"c"}]
[{"host":"h","path":"/p"}]
[{"host":"h","port":80}]
[{"scheme":"mailto","path":"a@b"}]
[{"scheme":"file","path":"c:/x"}]
[{"path":"/p","query":""}]
[{"scheme":"http","host":"[::1]","path":"/"}]
[false]
[false]
[{"path":""}]
["a+b%7E%C3%A9","a%20b~","a A%4","a+A"]
["p_0=5;k%20y%5B0%5D=a%20b;k%20y%5Bf%5D=0;o%5Ba%5D=1;e=3;x=0.5"]
[{"a_b":"1","c":["2",{"z":"6"}],"d":{"x":["4"]},"e_f":"5","g":"A","h":""}]
[167772161,false,"255.255.255.255","20010db8000000000000000000000001","::ffff:1.2.3.4",false]

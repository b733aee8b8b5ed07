--TEST--
Builtin and user filters, in both directions
--FILE--
<?php
require __DIR__ . "/../files/scratch.inc";
$text = str_repeat("Grüße = ok \r\n", 3);
foreach (["string.rot13|string.toupper", "convert.base64-encode", "convert.base64-encode|convert.base64-decode", "convert.quoted-printable-encode", "none"] as $chain) {
    show(file_get_contents("php://filter/read=$chain/resource=data:," . rawurlencode($text)));
}
show(file_get_contents("php://filter/read=dechunk/resource=data:,2;x%0D%0Aab%0D%0A1%0Ac%0A0%0D%0A"));
$out = fopen("php://output", "w");
$filter = stream_filter_append($out, "convert.base64-encode", 0, ["line-length" => 8, "line-break-chars" => "|"]);
foreach (str_split("0123456789abc", 2) as $piece) fwrite($out, $piece);
stream_filter_remove($filter);
fwrite($out, " plain\n");
class Collect extends php_user_filter {
    private string $held = "";
    function onCreate(): bool { show($this->filtername, $this->params); return true; }
    function onClose(): void { echo "closed\n"; }
    function filter($in, $out, &$consumed, $closing): int {
        while ($bucket = stream_bucket_make_writeable($in)) { $this->held .= $bucket->data; $consumed += $bucket->dataLength; }
        if (!$closing) return PSFS_FEED_ME;
        stream_bucket_append($out, stream_bucket_new($this->stream, strrev($this->held)));
        return PSFS_PASS_ON;
    }
}
show(stream_filter_register("collect.*", "Collect"), stream_filter_register("collect.*", "Collect"));
$f = fopen("f", "w");
stream_filter_append($f, "collect.a.b", params: [1]);
show(fwrite($f, "ab"), fwrite($f, "cd"));
fclose($f);
show(file_get_contents("f"), file_get_contents("php://filter/collect.x/resource=f"));
--EXPECT--
["TE\u00fc\u00dfR = BX \r\nTE\u00fc\u00dfR = BX \r\nTE\u00fc\u00dfR = BX \r\n"]
["R3LDvMOfZSA9IG9rIA0KR3LDvMOfZSA9IG9rIA0KR3LDvMOfZSA9IG9rIA0K"]
["Gr\u00fc\u00dfe = ok \r\nGr\u00fc\u00dfe = ok \r\nGr\u00fc\u00dfe = ok \r\n"]
["Gr=C3=BC=C3=9Fe =3D ok =0D=0AGr=C3=BC=C3=9Fe =3D ok =0D=0AGr=C3=BC=C3=9Fe =3D ok =0D=0A"]
[file_get_contents(): Unable to locate filter "none"]
[file_get_contents(): Unable to create filter (none)]
["Gr\u00fc\u00dfe = ok \r\nGr\u00fc\u00dfe = ok \r\nGr\u00fc\u00dfe = ok \r\n"]
["abc"]
MDEyMzQ1|Njc4OWFi|Yw== plain
[true,false]
["collect.a.b",[1]]
[2,2]
closed
["collect.x",null]
closed
["dcba","abcd"]

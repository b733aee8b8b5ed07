--TEST--
Image headers and IPTC data
--FILE--
<?php
function box($name, $body) { return pack('N', strlen($body) + 8) . $name . $body; }
$iptc = "\x1c\x02\x05\x00\x02hi\x1c\x02\x19\x00\x01a\x1c\x02\x19\x00\x01b";
$jpeg = "\xff\xd8\xff\xe0\x00\x06JFIF\xff\xc0\x00\x0b\x08\x00\x14\x00\x1e\x01\x01\x11\x00\xff\xda\x00\x02data\xff\xd9";
$images = [
    $jpeg,
    "GIF89a\x03\x00\x04\x00\x82\x00\x00",
    "\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR" . pack('NNC', 70000, 2, 16),
    "\x89PNG\n\x1a\n\0\0\0\0\0\0\0\0",
    'BM' . str_repeat("\0", 12) . pack('VVlvv', 40, 5, -6, 1, 24),
    "RIFF\0\0\0\0WEBPVP8X" . str_repeat("\0", 8) . "\x09\0\0\x01\x01\0",
    "II*\0" . pack('Vv', 8, 2) . pack('vvVV', 256, 3, 1, 7) . pack('vvVVV', 257, 4, 1, 9, 0),
    "\0\0\1\0\1\0\0\x10\0\0\1\0\x20\0" . str_repeat("\0", 8),
    "\0\0\x81\x00\x05" . str_repeat("\0", 12),
    "#define a_width 8\n#define a_height 3\n",
    '<?xml version="1.0"?><!-- c --><svg width="4cm" height="8"/>',
    '<svg width="50%" height="8"/>',
    'this is not an image', 'x',
];
foreach ($images as $image) echo json_encode(getimagesizefromstring($image)), "\n";
file_put_contents($path = tempnam(sys_get_temp_dir(), 'jpg'), $jpeg);
file_put_contents($path, iptcembed($iptc, $path));
echo md5_file($path), json_encode([getimagesize($path, $info), array_keys($info), iptcparse($info['APP13']), iptcparse('none')]), "\n";
unlink($path);
var_dump(image_type_to_extension(IMAGETYPE_WEBP, false), image_type_to_extension(99), image_type_to_mime_type(-1));
--EXPECTF--
{"0":30,"1":20,"2":2,"3":"width=\"30\" height=\"20\"","bits":8,"channels":1,"mime":"image\/jpeg","width_unit":"px","height_unit":"px"}
{"0":3,"1":4,"2":1,"3":"width=\"3\" height=\"4\"","bits":3,"channels":3,"mime":"image\/gif","width_unit":"px","height_unit":"px"}
{"0":70000,"1":2,"2":3,"3":"width=\"70000\" height=\"2\"","bits":16,"mime":"image\/png","width_unit":"px","height_unit":"px"}

Warning: getimagesizefromstring(): PNG file corrupted by ASCII conversion in %s on line %d
false
{"0":5,"1":6,"2":6,"3":"width=\"5\" height=\"6\"","bits":24,"mime":"image\/bmp","width_unit":"px","height_unit":"px"}
{"0":10,"1":258,"2":18,"3":"width=\"10\" height=\"258\"","bits":8,"mime":"image\/webp","width_unit":"px","height_unit":"px"}
{"0":7,"1":9,"2":7,"3":"width=\"7\" height=\"9\"","mime":"image\/tiff","width_unit":"px","height_unit":"px"}
{"0":256,"1":16,"2":17,"3":"width=\"256\" height=\"16\"","bits":32,"mime":"image\/vnd.microsoft.icon","width_unit":"px","height_unit":"px"}
{"0":128,"1":5,"2":15,"3":"width=\"128\" height=\"5\"","mime":"image\/vnd.wap.wbmp","width_unit":"px","height_unit":"px"}
{"0":8,"1":3,"2":16,"3":"width=\"8\" height=\"3\"","mime":"image\/xbm","width_unit":"px","height_unit":"px"}
{"0":4,"1":8,"2":21,"mime":"image\/svg+xml","width_unit":"cm","height_unit":"px"}
false
false

Notice: getimagesizefromstring(): Error reading from x! in %s on line %d
false
164cdf68c336e94e67de8d236e075507[{"0":30,"1":20,"2":2,"3":"width=\"30\" height=\"20\"","bits":8,"channels":1,"mime":"image\/jpeg","width_unit":"px","height_unit":"px"},["APP0","APP13"],{"2#005":["hi"],"2#025":["a","b"]},false]
string(4) "webp"
bool(false)
string(24) "application/octet-stream"

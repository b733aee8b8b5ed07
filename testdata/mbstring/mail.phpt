--TEST--
mb_send_mail encodes the subject and body, and adds the headers that are missing
--INI--
sendmail_path="cat >> sent.txt"
mail.mixed_lf_and_crlf=1
--FILE--
<?php
mb_send_mail('box@example.org', "größe\nBcc: x", 'é', ['X-Kind' => 'test']);
mb_send_mail('box@example.org', 'é', 'é', 'Content-Type: text/html; charset="latin1"');
readfile('sent.txt');
unlink('sent.txt');
--EXPECT--
To: box@example.org
Subject: =?UTF-8?B?Z3LDtsOfZQpCY2M6IHg=?=
X-Kind: test
MIME-Version: 1.0
Content-Type: text/plain; charset=UTF-8
Content-Transfer-Encoding: BASE64

w6k=
To: box@example.org
Subject: =?ISO-8859-1?B?6Q==?=
Content-Type: text/html; charset="latin1"
MIME-Version: 1.0
Content-Transfer-Encoding: BASE64

6Q==

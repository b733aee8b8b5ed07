package crypt

import "testing"

// The expected hashes are PHP 8.5's; "" is a refusal.
func TestCrypt(t *testing.T) {
	for _, c := range []struct{ password, setting, want string }{
		{"tusk", "ab", "abwansOg8zTyM"},
		{"a longer p\xe4ssword", "Z.", "Z.hgbK833fdLU"},
		{"x", "a", ""},
		{"x", "a!", ""},
		{"a longer password!", "_J9..salt", "_J9..saltWrlhFafN4gA"},
		{"", "_J9..salt", "_J9..salt7oN3Rp4tKOo"},
		{"x", "_....salt", ""},
		{"walrus", "$1$saltsaltsalt$", "$1$saltsalt$MTdVpAbE9cx4gNYRX4aGh0"},
		{"", "$1$", "$1$$qRPK7m23GJusamGpoGLby/"},
		{"seventeen letters", "$5$pepper", "$5$pepper$u.pw5vOASCwRzdAFTfrf85DJn4/Gvep6ETiA6dbZsz."},
		{"x", "$5$rounds=1001$0123456789abcdefg$", "$5$rounds=1001$0123456789abcdef$KPCcSudJ7bXTaodz3p2dkaefbrv2ki8ylOhLkujyiX3"},
		{"x", "$5$rounds=10$a$", ""},
		{"", "$6$", "$6$$/chiBau24cE26QQVW3IfIe68Xu5.JQ4E8Ie7lcRLwqxO5cxGuBhqF2HmTL.zWJ9zjChg3yJYFXeGBQ2y3Ba1d1"},
		{"longlonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglong", "$6$rounds=1000$s$", "$6$rounds=1000$s$bL.F6HWBCuOmWmQlPHBjXZ.HXJ0GHHjlLZQf2Pl16p.YLimM.QNyKm1.eno0wbiR8600SjlftNplHvO832SpY0"},
		{"tusk", "$2y$04$abcdefghijklmnopqrstuv", "$2y$04$abcdefghijklmnopqrstuuqR9IDdMIxNNl3mW0tincDACtqoruUyO"},
		{"longlonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglong", "$2b$04$abcdefghijklmnopqrstuv", "$2b$04$abcdefghijklmnopqrstuuS15WlU3eMoG5V.XB84y9DwE.wEx.Dr."},
		{"\xa3b", "$2x$04$abcdefghijklmnopqrstuv", "$2x$04$abcdefghijklmnopqrstuu.WDSHblrrRBYPbHx/spOico2PuM/XlG"},
		{"\xff\xff\xa3", "$2a$04$abcdefghijklmnopqrstuv", "$2a$04$abcdefghijklmnopqrstuuZQhQBRpiYJCaQFgyHlB.t/F01cqLCIu"},
		{"\xff\xff\xa3", "$2y$04$abcdefghijklmnopqrstuv", "$2y$04$abcdefghijklmnopqrstuuMOaOTHB4gEm.rriBjXNwBNh.Oc4mKGG"},
		{"x", "$2y$03$abcdefghijklmnopqrstuv", ""},
		{"x", "$2z$04$abcdefghijklmnopqrstuv", ""},
	} {
		if got, ok := Crypt(c.password, c.setting, func() {}); ok != (c.want != "") || ok && got != c.want {
			t.Errorf("Crypt(%q, %q) = %q, %t; want %q", c.password, c.setting, got, ok, c.want)
		}
	}
}

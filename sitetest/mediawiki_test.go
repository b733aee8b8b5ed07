package sitetest

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestMediaWiki(t *testing.T) {
	scenario{
		php:    *phpFlag,
		unpack: unpackMediaWiki,
		visit: func(b *browser) {
			installMediaWiki(b)
			editMediaWiki(b)
			browseMediaWiki(b)
		},
		varies: []*regexp.Regexp{
			regexp.MustCompile(`(?s)<!--\s*(NewPP limit report|Transclusion expansion|Saved in parser cache).*?-->`),
			regexp.MustCompile(`"(wgRequestId|wgBackendResponseTime|cputime|walltime)":"?[\w.]+|"timingprofile":\[.*?\]`),
			regexp.MustCompile(`fromFormatted=[^"]+|\d+\\?" name=\\?"wpServerTime`),
			regexp.MustCompile(`\b[0-9a-f]{40}(\+|%2B)`), // tokens
			regexp.MustCompile(`\b\d{10,14}\b|\d{4}-\d\d-\d\dT[\d:]+Z|\d\d:\d\d(:\d\d)?|\d+ \w+ 20\d\d`),
		},
	}.run(t)
}

// unpackMediaWiki copies Debian's tree, without its ties to /var and /etc.
func unpackMediaWiki(t *testing.T, dir string) string {
	root := filepath.Join(dir, "wiki")
	execute(t, dir, "cp", "-a", filepath.Join(debianPackages(t, "mediawiki", "mediawiki-classes"), "usr/share/mediawiki"), root)
	execute(t, root, "rm", "LocalSettings.php", "config", "extensions", "images")
	execute(t, root, "mkdir", "extensions", "images")
	check(t, os.WriteFile(filepath.Join(root, "includes/PlatformSettings.php"), nil, 0o644))
	return root
}

const wikiPassword = "local-test-pass-1"

func installMediaWiki(b *browser) {
	const next = "[name=submit-continue]"
	b.open("/")
	b.record("uninstalled")
	b.follow(`a[href$="mw-config/index.php"]`)
	b.record("installer")
	b.follow(next)
	b.see("body", "You can install MediaWiki")
	b.follow(next)
	b.click("#DBType_sqlite")
	b.fill("#sqlite_wgSQLiteDataDir", filepath.Join(b.root, "../data"))
	b.follow(next)
	b.fill("#config_wgSitename", "Savanna")
	b.fill("#config__AdminName", "Admin")
	b.fill("#config__AdminPassword", wikiPassword)
	b.fill("#config__AdminPasswordConfirm", wikiPassword)
	b.evaluate(`String(document.querySelector("#config_wgPingback").checked = false)`)
	b.click(`[name=config__SkipOptional][value=skip]`)
	b.follow(next)
	b.follow(next)
	b.see("body", "Database was successfully set up")
	b.record("installed")

	settings := b.fetch("/mw-config/index.php?localsettings=1") + "$wgEnableEmail = false;\n$wgEnableUploads = true;\n$wgUseImageMagick = false;\n"
	check(b.t, os.WriteFile(filepath.Join(b.root, "LocalSettings.php"), []byte(settings), 0o644))
	b.open("/")
	b.see("#content", "MediaWiki has been installed")
	b.record("front")
}

const article = `An '''elephant''' weighs {{formatnum:6048.5}} kg. See [[Main Page]], [[Éléphant|éléphants]] & <b>象</b>.
== Tusks ==
* Ivory
* {{uc:größe}} <script>alert(1)</script>
{| class="wikitable"
! Kind !! Height
|-
| Bush || 3.2 m
|}
[[File:Square.png]] [[Category:Animals]]`

func editMediaWiki(b *browser) {
	const editCount = "/api.php?action=query&meta=userinfo&uiprop=editcount&format=json"
	b.follow("#pt-login a")
	b.fill("#wpName1", "Admin")
	b.fill("#wpPassword1", wikiPassword)
	b.follow("#wpLoginAttempt")
	b.see("#pt-userpage", "Admin")

	b.follow("#t-upload a")
	b.choose("#wpUploadFile", squarePicture(b.t))
	b.fill("#wpDestFile", "Square.png")
	b.follow("[name=wpUpload]")
	b.see(".fileInfo", "image/png")
	b.await(editCount, `"editcount":1`)
	b.open("/index.php/File:Square.png")
	b.record("upload")

	b.open("/index.php/Elephant")
	b.record("missing")
	b.follow("#ca-edit a")
	b.fill("#wpTextbox1", article)
	b.follow("#wpPreview")
	b.see("#wikiPreview", "6,048.5 kg")
	b.follow("#wpSave")
	b.await(editCount, `"editcount":2`)
	b.follow("#ca-edit a")
	b.record("editor")
	b.fill("#wpTextbox1", article+"\nHerds follow a matriarch.")
	b.fill("#wpSummary", "Add herds")
	b.follow("#wpSave")
	b.see("#mw-content-text", "Herds follow a matriarch.")
	b.await(editCount, `"editcount":3`)
	b.await("/api.php?action=query&list=search&srwhat=text&srsearch=matriarch&format=json", "Elephant")
	b.open("/index.php/Elephant")
	b.record("article")
}

func browseMediaWiki(b *browser) {
	b.follow("#ca-history a")
	b.record("history")
	b.follow(".mw-history-compareselectedversions-button")
	b.see(".diff-addedline", "matriarch")
	b.record("diff")

	b.fill("#searchInput", "Eleph")
	b.see(".suggestions-result", "Elephant")
	b.open("/index.php/Special:Search")
	b.fill("#searchText.oo-ui-lookupElement input", "matriarch") // once scripts have replaced the plain field
	b.follow("#mw-search-top-table button[type=submit]")
	b.see(".mw-search-result", "Elephant")
	b.record("search")

	for _, page := range []string{"Category:Animals", "Special:AllPages", "Special:SpecialPages", "Special:Preferences"} {
		b.open("/index.php/" + page)
		b.record(page)
	}
	for _, language := range []string{"de", "hi", "fa"} {
		b.remember("statistics-"+language, b.fetch("/index.php/Special:Statistics?uselang="+language))
	}
	b.remember("api", b.fetch("/api.php?action=parse&page=Elephant&format=json&disablelimitreport=1"))
	b.remember("rest", b.fetch("/rest.php/v1/page/Elephant"))
	b.remember("export", b.fetch("/index.php/Special:Export/Elephant"))
	b.remember("styles", b.fetch("/load.php?modules=skins.vector.styles.legacy&only=styles&skin=vector"))

	b.open("/index.php/Special:RecentChanges") // last, as its scripts save a preference
	b.record("changes")
}

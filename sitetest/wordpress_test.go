//go:build unix

package sitetest

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/tusker-php/tusker/internal/database/dbtest"
)

var mysqliFlag = flag.String("mysqli-php", "", "a PHP with mysqli to compare WordPress with; without it, only tusker runs")

func TestWordPress(t *testing.T) {
	scenario{
		php:    *mysqliFlag,
		unpack: unpackWordPress,
		visit: func(b *browser) {
			installWordPress(b)
			publishInWordPress(b)
			readWordPress(b)
		},
		varies: []*regexp.Regexp{
			regexp.MustCompile(`\b[0-9a-f]{10}\b|\b[0-9a-f]{13}\b|\b[0-9a-f]{32}\b|[0-9a-f-]{36}`), // nonces and random ids
			regexp.MustCompile(`\d{4}-\d\d-\d\d[T ][\d:]+|\b\d\d?:\d\d(:\d\d)?\b( [ap]m)?|\b\d{10}\b|\d+ (seconds?|mins?)\b`),
			regexp.MustCompile(`"(hh|mn|ss)"(>| value=")\d+|mailto:[^<]*`), // WordPress disguises an address at random
			regexp.MustCompile(`data-colname="Date">[^<]+</td>`),           // an upload shows its age only from its next second on
		},
	}.run(t)
}

const wordPressConfig = `<?php
define('DB_HOST', 'localhost:%s');
define('DB_NAME', 'test');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_CHARSET', 'utf8mb4');
define('DB_COLLATE', '');
$table_prefix = 'wp_';

// Nothing is sent out.
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
$GLOBALS['wp_filter']['pre_http_request'][10][] = ['function' => fn () => new WP_Error('off', 'off'), 'accepted_args' => 0];
$GLOBALS['wp_filter']['pre_wp_mail'][10][] = ['function' => fn () => true, 'accepted_args' => 0];

require_once ABSPATH . 'wp-settings.php';
`

// unpackWordPress copies Debian's tree with what it links to, and gives it an empty database.
func unpackWordPress(t *testing.T, dir string) string {
	database, root := dbtest.MariaDB(t), filepath.Join(dir, "blog")
	packages := debianPackages(t, "wordpress", "wordpress-theme-twentytwentythree", "libjs-underscore", "libjs-cropper", "php-getid3")
	execute(t, packages, "rm", "-f", "usr/share/wordpress/.htaccess") // a link into /etc
	execute(t, packages, "cp", "-rL", "usr/share/wordpress", root)
	check(t, os.WriteFile(filepath.Join(root, "wp-config.php"), fmt.Appendf(nil, wordPressConfig, database.Socket), 0o644))
	return root
}

const blogPassword = "a local test pass, 1!"

func installWordPress(b *browser) {
	b.open("/")
	b.fill("#weblog_title", "Savanna")
	b.fill("#user_login", "admin")
	b.fill("#pass1", blogPassword)
	b.fill("#admin_email", "admin@example.com")
	b.follow("#submit")
	b.see("h1", "Success!")
	b.record("installed")

	b.follow(`a[href$="wp-login.php"]`)
	b.record("login")
	b.do("wait for the page to move the focus", chromedp.WaitVisible(chromedp.CSS("#user_login:focus")))
	b.fill("#user_login", "admin")
	b.fill("#user_pass", blogPassword)
	b.follow("#wp-submit")
	b.see("#wpbody h1", "Dashboard")
	b.record("dashboard")

	b.open("/wp-admin/options-permalink.php")
	b.click("#custom_selection")
	b.fill("#permalink_structure", "/%postname%/")
	b.follow("#submit")
	b.see(".notice", "Permalink structure updated")
}

const paragraph = `It's "6 tonnes" -- größer als 象 & <b>wise</b> \ too.`

func publishInWordPress(b *browser) {
	b.open("/wp-admin/media-new.php?browser-uploader")
	b.choose("#async-upload", squarePicture(b.t))
	b.follow("#html-upload")
	b.open("/wp-admin/upload.php?mode=list")
	b.see(".filename", "square.png")
	b.record("media")

	b.open("/wp-admin/post-new.php")
	b.click(".edit-post-welcome-guide .components-modal__header button")
	b.do("write", chromedp.SendKeys(chromedp.CSS(".editor-post-title__input"), "Elephants\r"))
	b.do("write", chromedp.SendKeys(chromedp.CSS("p.wp-block-paragraph"), paragraph))
	b.click(".editor-post-publish-panel__toggle[aria-disabled=false]")
	b.see(".editor-post-publish-panel", "Are you ready to publish?")
	b.evaluate(`String(document.querySelector(".editor-post-publish-panel .editor-post-publish-button").click())`) // the panel slides
	b.see(".post-publish-panel__postpublish-header", "is now live")

	b.open("/elephants/")
	b.see(".entry-content", "größer als 象")
	b.fill("#comment", "Herds follow a matriarch. <em>Often</em> & 🐘")
	b.follow("#submit")
	b.see(".wp-block-comment-content", "Herds follow a matriarch.")
	b.record("post")
	for _, page := range []string{"edit", "edit-comments", "users", "options-general", "themes"} {
		b.open("/wp-admin/" + page + ".php")
		b.record(page)
	}
}

func readWordPress(b *browser) {
	b.open("/wp-login.php?action=logout")
	b.follow(`a[href*="action=logout"]`)
	b.see(".message", "logged out")
	for _, page := range [...][3]string{
		{"front", "/", "Elephants"}, {"permalink", "/elephants/", "matriarch"}, {"search", "/?s=tonnes", "Elephants"},
		{"category", "/category/uncategorized/", "Elephants"}, {"attachment", "/square/", "square"}, {"missing", "/none/", "404"},
	} {
		b.open(page[1])
		b.see("body", page[2])
		b.record(page[0])
	}
	b.remember("feed", b.fetch("/feed/"))
	b.remember("rest", b.fetch("/wp-json/"))
	for _, kind := range []string{"posts", "comments", "media", "users", "categories"} {
		b.remember("rest-"+kind, b.fetch("/wp-json/wp/v2/"+kind))
	}
}

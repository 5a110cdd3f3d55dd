# shellcheck shell=bash
# Works in marking.html in a real browser, from a file: address.

chromium_with() {
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
        --disable-component-update --disable-sync --user-data-dir="$PWD/$1" --dump-dom)
    [ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
    timeout 120 chromium "${flags[@]}" "${@:2}" 2>>browser.log
}

firefox_with() {
    mkdir -p "$1"
    printf 'user_pref("%s", true);\n' devtools.console.stdout.content network.dns.disabled >"$1/user.js"
    HOME=$PWD timeout 120 firefox-esr --headless --profile "$PWD/$1" --screenshot "$PWD/shot.png" "$2" 2>>browser.log
}

# in_page PROFILE SCRIPT [EARLIER-SCRIPT]: runs fixtures/marker.js and the script after the page's own,
# in $BROWSER, and prints what they say. A profile is one browser's storage. Each save becomes a new
# file in class/markers.
in_page() {
    {
        sed -n '1,/^<title>/p' marking.html
        echo "<script>${3-}</script>"
        sed '1,/^<title>/d' marking.html
        echo '<script>' && cat "$ROOT/tests/fixtures/marker.js" && echo "$2; say('done')</script>"
    } >page.html
    "${BROWSER:-chromium}_with" "$1" "file://$PWD/page.html" | sed -n -E 's/^(console.log: ")?SAID ([A-Za-z0-9+/=]+)"?$/\2/p' |
        while read -r line; do base64 -d <<<"$line"; done >said
    mkdir -p class/markers
    awk -v stem="class/markers/$1-$(find class/markers -type f | wc -l | xargs)" '!sub(/^csv /, "") { next }
        /class,student,/ { file = stem " (" ++saves ").csv" } { print >file }' said
    grep -v '^csv \|^done$' said || :
    [ "$(tail -1 said)" = "done" ]
}

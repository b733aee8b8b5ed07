--TEST--
Searching, splitting and replacing, on short and long texts
--FILE--
<?php
function show(mixed ...$values): void {
    echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n";
}
function attempt(Closure $f): void {
    try {
        show($f());
    } catch (Throwable $e) {
        echo $e::class, ': ', $e->getMessage(), "\n";
    }
}
set_error_handler(fn($level, $message) => print("$message\n"));

$long = str_repeat('ab ', 40) . 'Needle' . str_repeat(' ba', 40);
show(strpos($long, 'Needle'), stripos($long, 'nEEDLE', -130), strrpos($long, 'ab'), strripos($long, 'BA', -5), strpos($long, 'needle'));
attempt(fn() => strpos('abc', 'a', 4));
show(strstr('a@b', '@', true), stristr('aXb', 'x'), strrchr('a/b/c', '/'), strpbrk('abc', 'cb'), substr_count($long, 'a b'), strspn('42px', '0123456789'), strcspn('abcd', 'd', -3, 2));
show(substr('abcdef', -4, -1), substr('abc', 5), str_contains('', ''), str_starts_with('ab', 'abc'), str_ends_with('abc', 'bc'));
show(explode(',', 'a,,b,c,d,e,f,g', 4), explode('--', 'a--b--c', -1), explode(',', ''), implode(', ', [1, 2.5, true, null, 'x']), implode(['a', 'b']));
show(str_split('abcde', 2), chunk_split('abcde', 2, '|'), strtok('  a b  c', ' '), strtok(' '), strtok(' '), strtok(' '));
show(str_replace(['a', 'b'], ['b'], ['k' => 'abc', 5], $count), $count, md5(str_ireplace('AB', 'longer', $long, $count)), $count, md5(str_replace('ab', '', $long)));
show(strtr('hi all, hello', ['hi' => 'hello', 'hello' => 'hi', 'h' => '-']), strtr('a1b22', [1 => 'x', 22 => 'y']), strtr('abc', 'abz', 'AB'));
show(substr_replace('abcdef', 'X', -3, 2), substr_replace(['abc', 'def'], ['1'], [1, 2], 1), str_word_count("it's -a- test-", 2), count_chars('abca', 1));
show(substr_compare('abcde', 'BC', 1, 2, true), strnatcmp('img12', 'img10'), strnatcasecmp('A2', 'a10'), strnatcmp('1.010', '1.02'));
show(levenshtein('kitten', 'sitting'), levenshtein($long, 'Needle', 2, 3, 1), similar_text('World', 'Word', $percent), $percent, soundex('Tymczak'), metaphone('Knight of the wheel'));
--EXPECT--
[120,120,117,241,false]
ValueError: strpos(): Argument #3 ($offset) must be contained in argument #1 ($haystack)
["a","Xb","/c","bc",39,2,2]
["cde","",true,false,true]
[["a","","b","c,d,e,f,g"],["a","b"],[""],"1, 2.5, 1, , x","ab"]
[["ab","cd","e"],"ab|cd|e|","a","b","c",false]
[{"k":"c","0":"5"},3,"4f65536c3aeca9c8c43df9d59f711d4b",40,"91e49d856d10933f8208a212284f3e8d"]
["hello all, hi","axby","ABc"]
["abcXf",["a1c","de"],{"0":"it's","5":"-a-","9":"test"},{"97":2,"98":1,"99":1}]
[0,1,-1,-1]
[3,240,4,88.88888888888889,"T522","NFTF0HL"]

import pytest
from fuzzing import assert_loads_or_raises_retrofit_error, byte_edits
from hypothesis import given

import retrofit
from retrofit import RetrofitError
from retrofit.evaluation.benchmarks import Benchmark

ROWS = [
    ("hot", "warm", 8.5),
    ("hot", "cold", 1),
    ("bank", "loan", 6.25),
    ("car", "river", 0.5),
    ("car", "river", 0.75),
    ("bank", "absent", 3),
]
GOLD = [score for _, _, score in ROWS]


def format_rows(template):
    return "".join(template.format(*row) for row in ROWS)


@pytest.mark.parametrize(
    ("text", "pos"),
    [
        (format_rows("{} {} {}\r"), None),
        ("Word 1,Word 2,Human (mean)\r\n" + format_rows("{},{},{}\r\n"), None),
        ("\ufeffTitle;;\n" + format_rows('"{}";"{}";{}\n\n').replace(".", ","), None),
        ("# Word 1\tWord 2\tHuman (mean)\n" + format_rows("{}\t{}\t{}\t1\t2\n"), None),
        ("word1\tword2\tPOS\tSimLex999\tconc\n" + format_rows("{}\t{}\tV\t{}\t4.5\n"), "v"),
        (",similarity,word1,word2,relation\n" + format_rows("3,{2},{0},{1},same\n"), None),
        ("word1,word2,raters,score\n" + format_rows("{},{},12,{}\n"), None),
        ("relation\tword2\tword1\tSD\tAVG_SCORE\n" + format_rows("x\t{1}\t{0}\t1.5\t{2}\n"), None),
        ("Word 1,Word 2,Rating 1,Rating 2,Mean\n" + format_rows("{},{},3,4,{}\n"), None),
        ("Word 1,Word 2,Human (mean),1,2\n" + format_rows("{},{},{},3,4\n"), None),
        ("Nr;Wort1;Wort2;Bewertung\n" + format_rows("9;{};{};{}\n"), None),
        ("# word1 word2 raters score\n" + format_rows("{} {} 12 {}\n"), None),
        ("# the mean score\n" + format_rows('"{}" "{}" {}\n'), None),
        ("Pairs\nExported,2024\nleft,right,score\n" + format_rows("{},{},{},,\n"), None),
        (",word1,word2,similarity\n" + format_rows("1,{},{},{}\n") + "7,,,\n", None),
        (",0,1,2\n" + format_rows("1,{},{},{}\n"), None),
        (format_rows("{2}\t{0}\t{1}\n"), None),
        (format_rows("{}\t{}\t{}\t0\t9\t4\n"), None),
        (format_rows("{}\t{}\tV\t{}\tSYNONYMS\n"), "v"),
        ("word1,pos1,word2,pos2,score\n" + format_rows("{},n,{},n,{}\n"), "n"),
        (format_rows("{}-j {}-j {}\n"), "a"),
        (format_rows('7\t{0}\tn\t{1}\tn\t" the <b> {0} </b>\ta <b> {1} </b> .\t{2}\t1\t2\n'), "n"),
    ],
)
def test_layout_is_parsed(text, pos, write_file):
    benchmark = Benchmark.load(write_file("pairs.txt", text))
    assert [(a.word, b.word, a.pos) for a, b in benchmark.pairs] == [(*r[:2], pos) for r in ROWS]
    assert benchmark.gold.tolist() == GOLD


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hot warm\n", "no word pairs"),
        ("hot warm 1\nhot cold 2\nhot icy high\n", "line 3"),
        ("hot,warm,#N/A\nhot,cold,2\nhot,icy,3\n", "line 1"),
        ("a,b,score\nhot,warm,\nhot,cold,2\nhot,icy,3\n", "line 2"),
        (",warm,1\n,cold,2\n", "line 1"),
        ("word1,word2,score\nold,new,about 1.5\nhot,cold,2\nhot,icy,3\n", "line 2.*about 1.5"),
        ("old,new,high\nhot,cold,2\nhot,icy,3\n", "line 1.*'high'.*header"),
        ("word1,word2,raters,score\nhot,cold,12,low\nhot,icy,9,low\n", "line 2.*'low'"),
        ("ID,Word 1,Word 2,Annotator 1,Annotator 2\n1,hot,cold,0,3\n", "line 1.*Annotator 2"),
        ("word1,word2,similarity,relatedness\nhot,cold,1.5,8.5\n", "line 1.*relatedness"),
        ("id,word1,word2\n5,hot,cold\n", "line 1.*is the score"),
        ("hot,cold,12,1.5\nhot,warm,15,8.5\n", "line 1.*'12', '1.5'.*header"),
        ("hot cold 0 3 3\nhot warm 5 6 4\n", "line 1.*is the score"),
        ("same,hot,warm,8\nopposite,hot,cold,1\n", "line 1.*two word columns"),
        ("word1,word2,score\nhot,warm,8,5\nhot,cold,1\nhot,icy,2\n", "line 2.*3 columns"),
        ("hot cold 1\nhot icy 2\nroute 66 7 3.5\n", "line 3.*3 columns"),
        ("word1 word2 rater count score sd\nhot cold 12 1.5 0.3\n", "line 2.*6 columns"),
        ('"hot\nwater",cold,1\nhot,icy,2\n', "line 1.*unclosed quote"),
        ("hot cold 1e99999\n", "no word pairs"),
        ("# only a comment\n", "no word pairs"),
        pytest.param("hot cold 1\n" + "x" * 65_537, "line 2.*65,536", id="line limit"),
        ("heiss kalt 1\n", "none of the pairs"),
    ],
)
def test_invalid_benchmark_raises(text, message, table, write_file):
    with pytest.raises(RetrofitError, match=message):
        retrofit.evaluate(table, write_file("pairs.txt", text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("w1 w2 0.5\nw3 w4 1\n", [("w1", "w2", 0.5), ("w3", "w4", 1)]),
        ("score,mean,2\na,name,1\n", [("score", "mean", 2), ("a", "name", 1)]),
        ("1 hot warm 9\n2 hot cold 1\n", [("hot", "warm", 9), ("hot", "cold", 1)]),
        (
            "a\tb\t1\nnew york\t1990\t2\nc\td\t3\n",
            [("a", "b", 1), ("new york", "1990", 2), ("c", "d", 3)],
        ),
    ],
)
def test_words_that_resemble_titles_tags_or_numbers_are_kept(text, expected, write_file):
    benchmark = Benchmark.load(write_file("pairs.txt", text))
    records = zip(benchmark.pairs, benchmark.gold, strict=True)
    assert [(first.word, second.word, gold) for (first, second), gold in records] == expected


@pytest.mark.parametrize(
    "content",
    [
        b'one,two,score\ncat,dog,7.5\n"a,b",c,1\n',
        b"# pairs\n1 cat-n dog-n 7.5 7 8\n2 a-j b-j 1 1 1\n",
        b"1\tcat\tn\tdog\tn\ta <b> cat </b>\t<b> dog </b> .\t7.5\t7\t8\n",
        b";Mean;word1;word2;POS\n0;7,5;cat;dog;N\n1;1;a;b;V\n2;;;;\n",
    ],
    ids=["quoted", "headerless", "contexts", "score first"],
)
@given(edits=byte_edits)
def test_fuzz_benchmark_file(content, tmp_path, edits):
    assert_loads_or_raises_retrofit_error(Benchmark.load, tmp_path / "pairs.csv", content, edits)

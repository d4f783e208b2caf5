import pytest

from defextract import Corpus, InputError, match, read_corpus
from defextract.corpora import categories_of, of_category, write_lt4el

SENTENCES, LABELS = ['A "tide" is a rise, of sorts.', "We swam; it was cold."], [1, 0]
FIRST, SECOND = '"A ""tide"" is a rise, of sorts."', '"We swam; it was cold."'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("clean.csv", f"sentence,label\n{FIRST},1\n{SECOND},0\n"),
        ("excel.csv", f"\ufeffSentence;LABEL\r\n{FIRST};TRUE\r\n;\r\n{SECOND};FALSE\r\n"),
        ("titled.csv", f"sep=;\nMy labels;;\n\n Label ;id;Text\nyes;1;{FIRST}\nNo;2;{SECOND}"),
        ("spaced.csv", f"sentence, label\n{FIRST}, 1E+00\n{SECOND}, 0.0\n"),
        ("tabs.tsv", f"text\tis_definition\n{SENTENCES[0]}\t1\n{SENTENCES[1]}\t0\n"),
        (
            "lines.jsonl",
            '{"Text": "A \\"tide\\" is a rise, of sorts.", "label": true}\n\n'
            '{"text": "We swam; it was cold.", "label": 0}',
        ),
        ("task.deft", f'" 12 . {SENTENCES[0]}"\t"1"\n" {SENTENCES[1]}"\t"0"\n'),
        (
            "wcl.txt",
            f"# {SENTENCES[0].replace(' ', '  ')}\ntide:NP_DT_A\t<VERB>\tVP_VBZ_is\n# {SENTENCES[1]}\nswim:NP_PP_We\n",
        ),
    ],
)
def test_every_way_of_saving_gives_the_same_corpus(write, name, content):
    corpus = read_corpus(write(name, content))
    assert (corpus.sentences, corpus.labels) == (SENTENCES, LABELS)


def test_a_tsv_sentence_may_open_with_a_quote(write):
    corpus = read_corpus(write("a.tsv", 'sentence\tlabel\n"Tide" means a rise.\t1\nWe swam.\t0\n'))
    assert corpus.sentences == ['"Tide" means a rise.', "We swam."]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "sentence,label\nA tide, a rise,1\n", "line 2: has 3 cells"),
        ("a.csv", "sentence,label\nWe swam.,0\n\nA tide,maybe\n", "line 4: a label must be"),
        ("a.csv", "sentence,label\nA tide\n", "line 2: .*missing"),
        ("a.csv", 'sentence,label\n"A tide,1\nWe swam,0\n', "line 2: unexpected end"),
        ("a.csv", "phrase,gold\nA tide,1\n", "--text-column"),
        ("a.csv", "sentence,label,class\nA tide,1,0\n", "several columns.*--label-column"),
        ("a.csv", "sentence,label\n", "no labelled sentences"),
        ("a.jsonl", '{"text": "a", "label": 1}\n{oops', "line 2: not valid JSON"),
        ("a.deft", '"A tide"\t"1"\nstray\n', "line 2: expected"),
        ("a.conllu", "1\tHi\thi\tINTJ\tUH\t_\t_\t_\t_\t_\n", "line 1: .*# label"),
        ("a.conllu", "# label = 1\nx1\tHi\thi\tINTJ\tUH\t_\t_\t_\t_\t_\n", "line 2: expected a word's number"),
        ("a.xml", '<!DOCTYPE s [<!ENTITY e "x">]><s><tok>&e;</tok></s>', "entity &e; is not expanded"),
        ("a.xlsx", "x", "unknown corpus type"),
    ],
)
def test_a_fault_is_named_with_its_place(write, name, content, message):
    with pytest.raises(InputError, match=rf"{name}.*{message}"):
        read_corpus(write(name, content))


def test_columns_can_be_named(write):
    assert read_corpus(write("a.csv", "phrase,gold\nA tide,1\n"), text_column="Phrase", label_column="gold").labels == [
        1
    ]


def test_deft_tokens_give_spans(write):
    rows = [
        ("7", 0, "O"),
        (".", 1, "O"),
        ("Tides", 3, "B-Term"),
        ("are", 9, "O"),
        ("sea", 13, "B-Definition"),
        ("swells", 17, "I-Definition"),
        (".", 23, "O"),
    ]
    corpus = read_corpus(
        write("a.deft", "".join(f"{w}\t f.txt\t {at}\t {at + len(w)}\t {t}\t -1\n" for w, at, t in rows))
    )
    assert corpus == Corpus(["Tides are sea swells."], [1], terms=[[(0, 5)]], definitions=[[(10, 20)]])


def test_a_folder_of_one_sentence_a_line(write, tmp_path):
    write("Y.lndoc", "  Plima  je dvig morja .\n"), write("N.lndoc", "Plavali smo .\n"), write("README.txt", "About")
    assert read_corpus(tmp_path) == Corpus(["Plavali smo .", "Plima je dvig morja ."], [0, 1])


def test_conllu_keeps_its_own_tags(write):
    text = "# label = 1\n1\tPlima\tplima\tNOUN\tNcfsn\t_\t_\t_\t_\t_\n2\tje\tbiti\tAUX\tVa\t_\t_\t_\t_\t_\n"
    assert match("NOUN biti", read_corpus(write("a.conllu", text)).sentences).tolist() == [True]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.cnxml",
            "<document><para>A <term>tide</term> is a rise. "
            '<term class="no-emphasis">Lee</term> swam.</para></document>',
        ),
        ("a.html", '<p>A <b class="term">tide</b> is a rise. <b>Lee</b> swam.'),
    ],
)
def test_marked_terms_are_labels_that_rules_cannot_see(write, name, content):
    corpus = read_corpus(write(name, content))
    assert (corpus.labels, corpus.terms) == ([1, 0], [[(2, 6)], []])
    assert not match("[bold] | [label]", corpus.sentences).any()


LT4EL = """<LT4eLAna><par>
<s><definingText def="m1" def_type1="pron_def"><markedTerm dt="y" kw="y"><chunk type="NAME">
<tok ctag="NN" base="applet" rend="b,i" sp="y">Applets</tok></chunk></markedTerm>
<tok ctag="VBP" base="run">run</tok></definingText>
<tok ctag="." base=".">.</tok></s>
<s><definingText def="m1" def_type1="pron_def">
<tok ctag="PRP" base="they" sp="y">They</tok><tok ctag="VBP" base="be">are</tok></definingText></s>
<s><chunk type="PERSON"><tok ctag="NNP" base="lee" sp="y">Lee</tok></chunk><tok ctag="VBD" base="swim">swam</tok></s>
</par></LT4eLAna>"""


def test_lt4el_is_read_and_written_whole(write, tmp_path):
    corpus = read_corpus(write("a.xml", LT4EL))
    write_lt4el(corpus, tmp_path / "b.xml")
    for read in (corpus, read_corpus(tmp_path / "b.xml")):
        assert [str(sentence) for sentence in read.sentences] == ["Applets run.", "They are", "Lee swam"]
        assert (read.labels, read.categories) == ([1, 1, 0], ["anaphora", "anaphora", None])
        assert read.groups[0] == read.groups[1] != read.groups[2]
        assert (read.terms[0], read.definitions[0]) == ([(0, 7)], [(0, 11)])
        assert read.sentences[0].tokens[0] == ("Applets", "NN", "applet", {"bold", "italic", "keyword", "chunk:NAME"})
        assert match("[person] VBD", read.sentences).tolist() == [False, False, True]


def test_the_heuristic_assigns_the_six_categories():
    definitions = {
        "A tide is a rise of the sea.": "is-a",
        "Erosion refers to the loss of rock.": "verb",
        "We crossed a spit, a ridge of sand.": "punctuation",
        "Fetch: the reach of the wind": "layout",
        "This is called upwelling.": "anaphora",
        "Groynes trap sand.": "other",
    }
    corpus = Corpus([*definitions, "We swam."], [1] * 6 + [0])
    assert categories_of(corpus) == ([*definitions.values(), None], True)
    assert of_category(corpus, "verb").sentences == ["Erosion refers to the loss of rock.", "We swam."]

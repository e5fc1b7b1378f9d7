import subprocess
import sys

import espeakng_loader
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pause_bert.errors import InputError
from pause_bert.syllables import espeak
from pause_bert.syllables.alphabets import from_arpabet, from_sampa
from pause_bert.syllables.phones import split_ipa
from pause_bert.syllables.pronunciation import pronounce, syllabify


@pytest.mark.parametrize(
    ("language", "word", "syllables"),
    [
        ("en", "paper", "peɪ pɚ"),
        ("en", "extra", "ɛk stɹə"),
        ("en", "singer", "sɪŋ ɚ"),
        ("en", "during", "dʊ ɹɪŋ"),
        ("en", "ibm", "aɪ bi ɛm"),
        ("en", "blorfing", "blɔɹ fɪŋ"),
        ("en", "a", "ə"),
        ("de", "Zeitung", "tsaɪ tʊŋ"),
        ("de", "durch", "dʊʁç"),
        ("de", "Häuser", "hɔʏ zɐ"),
        ("fr", "aujourd'hui", "o ʒuʁ dɥi"),
        ("fr", "décrire", "de kʁiʁ"),
        ("fr", "l'", "l"),
    ],
)
def test_words_are_cut_by_sound(language, word, syllables):
    assert syllabify([word], language) == [tuple(syllables.split())]


@pytest.mark.parametrize(
    ("language", "written", "said"),
    [("en", "2020", "twenty twenty"), ("en", "$40", "forty dollars"), ("de", "3", "drei"), ("fr", "20", "vingt")],
)
def test_digits_sound_like_their_words(language, written, said):
    assert syllabify([written], language)[0] == sum(syllabify(said.split(), language), ())


def test_case_and_edge_punctuation_do_not_matter():
    assert pronounce(["US", "“Monro,”", "IT."]) == pronounce(["us", "monro", "it"])


def test_marks_have_no_sound():
    assert pronounce(["<unk>", "...", ""]) == [(), (), ()]


def test_a_very_long_word_is_read_to_its_end():
    assert pronounce(["bam" * 300 + "zoo"])[0][-2:] == ("z", "u")


@settings(max_examples=60)
@given(st.lists(st.text(max_size=60), max_size=3), st.sampled_from(["en", "de", "fr"]))
def test_syllables_are_the_phones_in_order(words, language):
    assert list(map("".join, syllabify(words, language))) == list(map("".join, pronounce(words, language)))


def test_languages_are_known_by_code_or_name():
    assert syllabify(["nation"], "de-DE") == syllabify(["nation"], "German") != syllabify(["nation"], "fr")
    with pytest.raises(InputError, match="'ja'; use one of en, de, fr"):
        pronounce(["sushi"], "ja")


def test_every_alphabet_gives_the_phones_of_pronunciation():
    [said] = pronounce(["chapter"])
    assert from_arpabet("CH_AE1_P_T_ER0", "en") == from_sampa('"tS{pt@`', "en") == split_ipa("ˈt͡ʃæptɚ", "en") == said
    assert from_sampa("bo~ZuR", "fr") == pronounce(["bonjour"], "fr")[0]


def test_it_works_when_installed_under_a_long_path(tmp_path):
    deep = tmp_path / ("x" * 200)
    deep.symlink_to(espeakng_loader.get_data_path())
    code = (
        "import sys, espeakng_loader; espeakng_loader.get_data_path = lambda: sys.argv[1];"
        "from pause_bert.syllables.pronunciation import pronounce; print(*pronounce(['see'])[0])"
    )
    assert subprocess.run([sys.executable, "-c", code, deep], capture_output=True, text=True).stdout == "s i\n"


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "espeakng_loader", None)
    with pytest.raises(InputError, match="'syllables' extra"):
        espeak._Library()

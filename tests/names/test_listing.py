import pytest

from pause_bert.errors import InputError
from pause_bert.names import read_names

TYPED = [("Zoë Kuri", "PERSON"), ("Apple, Inc.", "ORG"), ("Monro", None)]


def read(tmp_path, name, text, encoding="utf-8"):
    (path := tmp_path / name).write_bytes(text.encode(encoding))
    return read_names(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Zoë Kuri\tPERSON\r\n\r\n Apple,  Inc. \tORG\r\nMonro"),
        ("a.txt", 'Zoë Kuri, PERSON\n"Apple, Inc.", ORG\nMonro\n'),
        ("my names.CSV", 'Zoë Kuri,PERSON\n"Apple, Inc.",ORG\nMonro,\n,\n'),
        ("a.csv", 'Zoë Kuri,PERSON\n"Apple,\tInc.",ORG\nMonro\n'),
        ("a.csv", "sep=;\nName;Type\nZoë Kuri;PERSON\nApple, Inc.;ORG\nMonro;\n"),
        ("a.csv", 'Our clients,,\n,,\nid,TYPE,Name\n1,PERSON,Zoë Kuri\n2,ORG,"Apple, Inc."\n3,,Monro\n'),
    ],
)
def test_tables_as_people_save_them(tmp_path, name, text, encoding):
    assert read(tmp_path, name, text, encoding) == TYPED


def test_plain_list_keeps_commas_and_quotes(tmp_path):
    names = ["Apple, Inc.", "Smith, John", '"Weird Al" Yankovic']
    assert read(tmp_path, "a.txt", "\n".join(names)) == [(name, None) for name in names]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "\n \n", "holds no names"),
        ("a.csv", "name,type\n", "holds no names"),
        ("a.csv", "Monro\nApple, Inc.\n", "line 2: 'Inc.' is not a type"),
        ("a.csv", "1,Monro,ORG\n", "line 1: has more than two columns"),
        ("a.csv", 'Monro\n"Apple\nTesla\n', "line 3"),
        ("a.csv", "type\nPERSON\nORG\n", "line 1: the first column holds types"),
        ("a.tsv", "Monro\n\tORG\n", "line 2: has no name"),
        ("a.txt", "word " * 100, "line 1: is longer"),
    ],
)
def test_bad_list_names_the_cause(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, text)


def test_missing_list(tmp_path):
    with pytest.raises(InputError, match=r"none\.txt"):
        read_names(tmp_path / "none.txt")

"""The HTML page, in Chromium."""

import shutil
import wave

import pytest

from pause_bert.transcripts import Word
from pause_bert.transcripts.writers import WRITERS, Options
from pause_bert.transcripts.writers import page as page_writer

WORDS = [
    Word("ask", 0.0, 0.5, speaker="A", pause_ms=900),
    Word("Ada", 2.0, 2.1, speaker="A", pause_ms=100, tag="B-PER"),
    Word("King", 2.1, 2.3, speaker="A", tag="I-PER"),
    Word("'s", 2.3, 2.4, speaker="A", pause_ms=1600, attached=True),
    Word("Zürich", 4.0, 4.5, speaker="B", tag="B-LOC"),
]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("no Chromium on PATH")
    with playwright.sync_playwright() as driver:
        # The page needs no network, so the browser gets none.
        yield driver.chromium.launch(executable_path=path, args=["--host-resolver-rules=MAP * ~NOTFOUND"])


@pytest.fixture
def show(browser, tmp_path):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))

    def show(result, audio=None):
        with (tmp_path / "page.html").open("w", encoding="utf-8") as file:
            WRITERS["html"]([result], file, Options(audio=audio))
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield show
    page.close()
    assert errors == []


def test_entities_and_pauses_show_and_the_filter_narrows_them(show, tagged):
    page = show(tagged(WORDS))
    assert page.locator(".turn p").all_text_contents() == ["ask0.9 s Ada King's", "Zürich"]
    long, short = (pause.bounding_box()["width"] for pause in page.locator(".pause").all())
    assert 0 < short < long

    def highlighted():
        script = "marks => marks.map(mark => getComputedStyle(mark).backgroundColor !== 'rgba(0, 0, 0, 0)')"
        return page.locator("mark").evaluate_all(script)

    assert highlighted() == [True, True]
    page.click("button[data-type=LOC]")
    assert highlighted() == [False, True]
    page.check("#only")
    assert page.locator(".turn:visible p").all_text_contents() == ["Zürich"]
    page.get_by_role("button", name="All").click()
    assert (highlighted(), page.locator(".turn:visible").count()) == ([True, True], 2)


def test_markup_in_a_transcript_stays_text(show, tagged):
    text = "\"'></script><script>document.body.remove()</script><u>&amp;{{7*7}}"
    page = show(tagged([Word(text, speaker=text), Word(text, speaker=text, tag=f"B-{text}")], text))
    assert page.locator("h1, .who b, .turn p").all_text_contents() == [text, text, f"{text} {text}"]
    assert page.get_attribute("mark", "data-type") == text
    assert (page.locator("script").count(), page.locator("u").count()) == (1, 0)


@pytest.mark.parametrize("embedded", [True, False])
def test_a_click_plays_the_entity_and_stops_at_its_end(show, tagged, tmp_path, monkeypatch, embedded):
    audio = tmp_path / "my call #1.wav"
    with wave.open(str(audio), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(2 * 8000 * 30))
    if not embedded:
        monkeypatch.setattr(page_writer, "MAX_EMBEDDED_AUDIO_BYTES", 0)
    page = show(tagged(WORDS), audio)
    assert page.get_attribute("audio", "src").startswith("data:" if embedded else "file:")
    page.evaluate("() => { window.stopped = new Promise(resolve => audio.onpause = resolve); }")
    page.click("mark[data-type=PER]")
    start, end = page.evaluate("() => stopped.then(() => [audio.played.start(0), audio.currentTime])")
    assert start == pytest.approx(2.0, abs=0.05) and 2.3 <= end < 10

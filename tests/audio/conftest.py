from fractions import Fraction

import numpy as np
import pytest


@pytest.fixture(scope="session")
def write_audio():
    """Encodes mono float samples in the format that a path's suffix names."""
    import av

    codecs = {".wav": "pcm_s16le", ".mp3": "mp3", ".flac": "flac", ".m4a": "aac", ".opus": "libopus"}

    def write(path, samples, rate, layout="mono"):
        with av.open(path, "w") as container:
            stream = container.add_stream(codecs[path.suffix.lower()], rate=rate, layout=layout)
            for start in range(0, len(samples), 4096):
                block = samples[None, start : start + 4096].astype(np.float32)
                frame = av.AudioFrame.from_ndarray(block, format="flt", layout="mono")
                frame.sample_rate, frame.pts, frame.time_base = rate, start, Fraction(1, rate)
                container.mux(stream.encode(frame))
            container.mux(stream.encode(None))
        return path

    return write

"""A small corpus in Raganato's format."""

CORPUS_XML = """<?xml version="1.0" encoding="UTF-8" ?>
<corpus lang="en">
<text id="one.d0">
<sentence id="one.d0.s0">
<wf lemma="the" pos="DET">The</wf>
<instance id="one.d0.s0.t0" lemma="car" pos="NOUN">cars</instance>
<instance id="one.d0.s0.t1" lemma="shrink" pos="VERB">zzz</instance>
</sentence>
</text>
<text id="two.d0">
<sentence id="two.d0.s0">
<instance id="two.d0.s0.t0" lemma="lender" pos="NOUN">lender</instance>
<instance id="two.d0.s0.t1" lemma="aardvark" pos="NOUN">aardvark</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
</text>
</corpus>
"""
GOLD_KEYS = """one.d0.s0.t0 car%1:06:01:: car%1:06:00::
one.d0.s0.t1 shrink%2:30:00:: shrink%2:30:01:: shrink%2:30:02:: shrink%2:30:03:: shrink%2:38:00::
two.d0.s0.t0 bank%1:17:01::
two.d0.s0.t1 aardvark%1:05:00::
"""


def write_corpus(write_file, xml=CORPUS_XML, gold_keys=GOLD_KEYS):
    write_file("x.gold.key.txt", gold_keys)
    return write_file("x.data.xml", xml)

"""A small wordnet in WN-LMF, and an extension of it."""

BASE_LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.0.dtd">
<LexicalResource xmlns:dc="http://purl.org/dc/elements/1.1/">
<Lexicon id="tiny" label="Tiny" language="es" email="-" license="-" version="1">
  <LexicalEntry id="e1"><Lemma writtenForm="grande" partOfSpeech="a"/><Form writtenForm="gran"/>
    <Sense id="s1" synset="big"><SenseRelation relType="antonym" target="s3"/><Count>4</Count>
    </Sense></LexicalEntry>
  <LexicalEntry id="e2"><Lemma writtenForm="enorme" partOfSpeech="a"/>
    <Sense id="s2" synset="big"/></LexicalEntry>
  <LexicalEntry id="e3"><Lemma writtenForm="chico" partOfSpeech="a"/>
    <Sense id="s3" synset="small"/></LexicalEntry>
  <Synset id="big" ili="" partOfSpeech="a"><Definition>de gran tamaño</Definition></Synset>
  <Synset id="small" ili="" partOfSpeech="a"/>
</Lexicon>
</LexicalResource>
"""

EXTENSION_LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<LexiconExtension id="extra" label="Extra" language="es" email="-" license="-" version="1">
  <Extends id="tiny" version="1"/>
  <LexicalEntry id="e4"><Lemma writtenForm="menudo" partOfSpeech="a"/>
    <Sense id="s4" synset="small"/></LexicalEntry>
  <ExternalSynset id="small"/>
</LexiconExtension>
</LexicalResource>
"""

"""Converts a lexicon to and from the named arrays of stored files.

The tensor names are part of the file format. They must not change when a field is renamed.
"""

from retrofit.lexicon.base import BaseLexicon
from retrofit.lexicon.schema import Links, Senses
from retrofit.numeric.arrays import Arrays, as_object_array, decode_json, encode_json

# Tensor name: field name.
_SENSE_TENSORS = {
    "sense.head": "head",
    "sense.pos": "pos",
    "sense.frequency": "frequency",
    "sense.incidental": "incidental",
    "sense.layer": "layer",
}
_SENSE_JSON_TENSORS = {"sense.id": "id", "sense.definition": "definition"}
_LINK_TENSORS = {
    "link.sense": "sense",
    "link.term": "term",
    "link.relation": "relation",
    "link.weight": "weight",
    "link.target": "target",
}


def serialize_lexicon(lexicon: BaseLexicon) -> Arrays:
    senses, links = lexicon.senses.get_columns(), lexicon.links.get_columns()
    return {
        "text": encode_json([lexicon.words, lexicon.forms, lexicon.notes, lexicon.name]),
        **{name: senses[field] for name, field in _SENSE_TENSORS.items()},
        **{
            name: encode_json(senses[field].tolist()) for name, field in _SENSE_JSON_TENSORS.items()
        },
        **{name: links[field] for name, field in _LINK_TENSORS.items()},
    }


def deserialize_lexicon(arrays: Arrays) -> BaseLexicon:
    words, forms, notes, lexicon_name = decode_json(arrays["text"])
    senses = Senses(
        **{field: arrays[name] for name, field in _SENSE_TENSORS.items()},
        **{
            field: as_object_array(decode_json(arrays[name]))
            for name, field in _SENSE_JSON_TENSORS.items()
        },
    )
    links = Links(**{field: arrays[name] for name, field in _LINK_TENSORS.items()})
    return BaseLexicon(words, senses, links, forms, notes, lexicon_name)

"""Writes and reads as much of pprof's format as the tests need."""
import gzip
from collections import defaultdict


def varint(number):
    number %= 2**64
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(*fields):
    """Of (number, integer or bytes)."""
    return b"".join(varint(number << 3) + varint(value) if isinstance(value, int)
                    else varint(number << 3 | 2) + varint(len(value)) + value
                    for number, value in fields)


def write(types, samples, default="", drop="", keep=""):
    """Types are "name/unit". A sample is ("main:3;leaf:7", values, (label, text or number)...).
    In "main:3+leaf:7", leaf is inlined into main."""
    strings, functions, locations = {"": 0}, {}, {}

    def string(text):
        return strings.setdefault(text, len(strings))

    def line(frame):
        name, _, number = frame.partition(":")
        return message((1, functions.setdefault(name, len(functions) + 1)), (2, int(number or 0)))

    def location(frames):
        return locations.setdefault(tuple(map(line, frames.split("+")[::-1])), len(locations) + 1)

    def label(name, value):
        return message((1, string(name)),
                       (3, value) if isinstance(value, int) else (2, string(value)))

    fields = [(1, message(*enumerate(map(string, each.split("/")), 1))) for each in types]
    for stack, values, *labels in samples:
        fields.append((2, message(*[(1, location(frame)) for frame in stack.split(";")[::-1]],
                                  *[(2, value) for value in values],
                                  *[(3, label(*each)) for each in labels])))
    fields += [(4, message((1, number), *[(4, each) for each in lines]))
               for lines, number in locations.items()]
    fields += [(5, message((1, number), (2, string(name)), (4, string("app.go")), (5, 1)))
               for name, number in functions.items()]
    fields += [(7, string(drop)), (8, string(keep)), (14, string(default))]
    return message(*fields, *[(6, text.encode()) for text in strings])


def take_varint(stream):
    number = 0
    for place, byte in enumerate(stream):
        number |= (byte & 127) << 7 * place
        if byte < 128:
            return number
    return None


def fields_of(content):
    fields, stream = defaultdict(list), iter(content)
    while tag := take_varint(stream):
        value = take_varint(stream)
        fields[tag >> 3].append(bytes(next(stream) for _ in range(value)) if tag & 7 else value)
    return fields


def unpack(content):
    stream = iter(content)
    return list(iter(lambda: take_varint(stream), None))


def read(content):
    """The samples of an exported call tree, as `write` takes them, in sorted order."""
    profile = fields_of(gzip.decompress(content))
    strings = [text.decode() for text in profile[6]]
    names = {each[1][0]: strings[each[2][0]] for each in map(fields_of, profile[5])}
    frames = {}
    for location in map(fields_of, profile[4]):
        frames[location[1][0]] = "+".join(f"{names[line[1][0]]}:{sum(line[2])}"
                                          for line in map(fields_of, location[4][::-1]))
    return sorted((";".join(frames[number] for number in unpack(sample[1][0])[::-1]),
                   unpack(sample[2][0]),
                   *sorted((strings[label[1][0]], strings[label[2][0]])
                           for label in map(fields_of, sample[3])))
                  for sample in map(fields_of, profile[2]))


def period_type(content):
    profile = fields_of(gzip.decompress(content))
    fields = fields_of(profile[11][0])
    return "/".join(profile[6][fields[number][0]].decode() for number in (1, 2))

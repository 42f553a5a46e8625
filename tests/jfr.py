"""Writes small Flight Recorder chunks, laid out as async-profiler lays them out."""
import struct

# "*" marks a field that refers to a constant, and "[]" an array.
EVENT = ["startTime long", "eventThread *java.lang.Thread", "stackTrace *StackTrace"]
SAMPLE = ["startTime long", "sampledThread *java.lang.Thread", "stackTrace *StackTrace"]
TYPES = {
    "boolean": [], "int": [], "long": [], "float": [], "java.lang.String": [],
    "java.lang.Thread": ["osName java.lang.String", "javaName java.lang.String"],
    "Symbol": ["string java.lang.String"],
    "FrameType": ["description java.lang.String"],
    "java.lang.Class": ["name *Symbol", "modifiers int"],
    "Method": ["type *java.lang.Class", "name *Symbol", "descriptor *Symbol"],
    "StackFrame": ["method *Method", "lineNumber int", "type *FrameType"],
    "StackTrace": ["truncated boolean", "frames []StackFrame"],
    "jdk.ExecutionSample": SAMPLE,
    "jdk.NativeMethodSample": SAMPLE,
    "jdk.CPUTimeSample": EVENT,
    "jdk.ActiveSetting": EVENT + ["id long", "name java.lang.String", "value java.lang.String"],
    "jdk.JavaMonitorEnter": EVENT + ["duration long"],
    "profiler.Malloc": EVENT + ["size long"],
    "profiler.WallClockSample": SAMPLE + ["samples int"],
    "jdk.ObjectAllocationInNewTLAB": EVENT + ["allocationSize long", "tlabSize long"],
    "jdk.ObjectAllocationOutsideTLAB": EVENT + ["allocationSize long"],
    "jdk.ObjectAllocationSample": EVENT + ["weight long"],
}


def encode(*values):
    """Integers, strings as UTF-8, bytes as they are, and lists after their length."""
    result = b""
    for value in values:
        if isinstance(value, str):
            value = encode(3, len(value.encode()), value.encode())
        elif isinstance(value, list):
            value = encode(len(value), *value)
        elif isinstance(value, tuple):
            value = encode(*value)
        elif isinstance(value, int):
            rest, value = value % 2**64, b""
            while rest > 127 and len(value) < 8:
                value, rest = value + bytes([rest & 127 | 128]), rest >> 7
            value += bytes([rest])
        result += value
    return result


def event(*values):
    """Its size is padded to five bytes."""
    body = encode(*values)
    return bytes((len(body) + 5) >> 7 * i & 127 | (128 if i < 4 else 0) for i in range(5)) + body


def metadata(types, ids):
    strings = {}

    def word(text):
        return strings.setdefault(str(text), len(strings))

    def element(tag, attributes, children):
        return word(tag), [(word(key), word(value)) for key, value in attributes.items()], children

    def field(name, kind):
        return element("field", {"name": name, "class": ids[kind.lstrip("*[]")],
                                 "constantPool": str("*" in kind).lower(),
                                 "dimension": kind.count("[]")}, [])

    root = element("root", {}, [element("metadata", {}, [
        element("class", {"name": name, "id": ids[name]}, [field(*f.split()) for f in fields])
        for name, fields in types.items()])])
    return event(0, 0, 0, 1, list(strings), root)


def chunk(events, stacks, thread=("worker", b"\0"), types=None, pools=None, start=0):
    """An event is its type, its stack's number from 1, and its amounts. A stack lists frames from
    the leaf, each with its class, method, descriptor, line and type."""
    types = {name: fields for name, fields in {**TYPES, **(types or {})}.items()
             if fields is not None}
    ids = {name: number for number, name in enumerate(types, 4)}
    pools = {"java.lang.Thread": [thread], **(pools or {})}

    def constant(kind, *values):
        pools.setdefault(kind, []).append(values)
        return len(pools[kind])

    for stack in stacks:
        constant("StackTrace", 0, [
            (constant("Method", constant("java.lang.Class", constant("Symbol", owner), 0),
                      constant("Symbol", name), constant("Symbol", descriptor)),
             line, constant("FrameType", kind)) for owner, name, descriptor, line, kind in stack])
    body = metadata(types, ids) + b"".join(event(ids[kind], 0, 1, *rest) for kind, *rest in events)
    constants = event(1, 0, 0, 0, 1, [(ids[kind], list(enumerate(values, 1)))
                                      for kind, values in pools.items()])
    return struct.pack(">4sHH7QI", b"FLR", 2, 0, 68 + len(body) + len(constants), 68 + len(body),
                       68, start, 0, 0, 10**9, 1) + body + constants

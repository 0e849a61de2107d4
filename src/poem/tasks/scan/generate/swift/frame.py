"""The function around a template: its signature, how input arrives, its wrappers, and how it ends."""

from dataclasses import dataclass, field
from random import Random

from poem.tasks.scan.generate.swift import surroundings
from poem.tasks.scan.generate.template import Family, Line, choose, marked_lines

_INPUT_TYPES = {"$x": "String", "$n": "Int", "$d": "Data", "$y": "String", "$m": "Int"}
_OFTEN_PROPERTIES = ("db", "webView", "dbQueue", "context", "store", "defaults", "session", "logger", "root")
_THROW = "throw <<$Error.$reason ~ Abort(.badRequest) ~ CocoaError(.featureUnsupported) ~ URLError(.unknown)>>"
_MODIFIERS = "<< ~ ~ ~ private ~ public ~ internal ~ fileprivate ~ final ~ @MainActor ~ public final>>"


@dataclass
class FunctionFrame:
    signature: str = ""
    parameters: list[str] = field(default_factory=list)
    opening: list[str] = field(default_factory=list)
    closing: list[str] = field(default_factory=list)
    exit: str = "return"
    give: str = ""
    last_exit: str | None = None

    def wrap(self, wrapper: str) -> None:
        opening, _, closing = wrapper.partition("$body")
        self.opening.append(opening.replace("$exit", self.exit))
        self.closing.insert(0, closing.replace("$exit", self.exit))

    def around(self, body: list[Line]) -> list[Line]:
        lines = [*marked_lines("\n".join(self.opening)), *body, *marked_lines("\n".join(self.closing))]
        if self.last_exit and not lines[-1].text.startswith("return "):
            lines.append(Line(self.last_exit))
        return [Line(self.signature + " {"), *lines, Line("}")]


def draw_frame(family: Family, text: str, random: Random) -> tuple[FunctionFrame, str]:
    """The frame, and the part of the template that goes inside it."""
    frame = FunctionFrame(opening=[surroundings.unrelated(random)])
    if text.startswith("func "):
        signature, _, text = text.partition(" {\n")
        frame.signature = " ".join(signature.split())
        return frame, text

    returns = family.result is not None and random.random() < 0.55
    throws = random.random() < (0.7 if "try " in text else 0.25)
    raises = throws and random.random() < 0.7
    frame.exit = choose(_THROW, random) if raises else "return nil" if returns else "return"
    frame.parameters = [
        parameter
        for parameter in family.parameters
        if parameter.partition(":")[0] not in _OFTEN_PROPERTIES or random.random() < 0.5
    ]
    if returns:
        frame.last_exit = frame.exit
    else:
        frame.closing.append(surroundings.unrelated(random))

    _add_inputs(frame, text, random, may_loop=not returns)
    if random.random() < 0.35:
        frame.wrap(choose(surroundings.BRANCH, random))
    # A borrowed pointer must not outlive the call.
    borrows = any(word in parameter for parameter in family.parameters for word in ("Unsafe", "Opaque", "inout"))
    escapes = not returns and not borrows and random.random() < 0.25
    if escapes:
        frame.wrap(choose(surroundings.TASK if "await " in text else surroundings.CLOSURE, random))
        frame.exit = "return"
    if "try " in text and (escapes or not throws or random.random() < 0.1):
        frame.wrap(choose(surroundings.CATCH, random))
    _add_delivery(frame, family.result, random, returns=returns)

    waits = ("await " in text and not escapes) or random.random() < 0.12
    result = f" -> {family.result}{'' if raises else '?'}" if returns else ""
    effects = " async" * waits + " throws" * throws
    head = f"{choose(_MODIFIERS, random)} func $verb$Noun({_parameter_list(frame.parameters, random)})"
    frame.signature = head.strip() + effects + result
    return frame, text


def _add_inputs(frame: FunctionFrame, text: str, random: Random, *, may_loop: bool) -> None:
    used = [name for name in _INPUT_TYPES if name in surroundings.placeholders(text)]
    # Templates that need no input get one too, or having one would hint at the family.
    main, *others = used or [random.choice(("$x", "$n"))]
    kind = _INPUT_TYPES[main]
    frame.parameters += [f"{name}: {_INPUT_TYPES[name]}" for name in others]
    first = "$raw" if random.random() < 0.3 else main
    route = random.random()
    if route < 0.35:
        frame.parameters.append(f"{first}: {kind}")
    elif route < 0.43 and may_loop:
        frame.parameters.append(f"$batch: [{kind}]")
        frame.wrap(f"for {first} in $batch {{\n$body\n}}")
    else:
        parameter, expression = surroundings.optional_source(kind, random)
        frame.parameters += [parameter] if parameter else []
        frame.wrap(surroundings.binding(first, expression, kind, random))
    if first != main:
        frame.opening.append(choose(surroundings.HOPS[kind], random).replace("$to", main))
    for name in (main, *others):
        if not used or random.random() < (0.6 if name in ("$y", "$m") else 0.25):
            frame.opening.append(choose(surroundings.MENTIONS[_INPUT_TYPES[name]], random).replace("$it", name))
    if random.random() < 0.3:
        # Sometimes only in the vulnerable twin, since a fix more often adds a line than removes one.
        mark = "- " if random.random() < 0.2 else ""
        check = choose(surroundings.IDLE_CHECKS[kind], random).replace("$it", main)
        frame.opening.append(f"{mark}guard {check} else {{ {frame.exit} }}")


def _add_delivery(frame: FunctionFrame, result: str | None, random: Random, *, returns: bool) -> None:
    if returns:
        later = f"let $outcome = $given\n{surroundings.unrelated(random)}\nreturn $outcome"
        frame.give = later if random.random() < 0.35 else "return $given"
    elif result and random.random() < 0.4:
        frame.parameters.append(f"completion: @escaping ({result}) -> Void")
        frame.give = "completion($given)"
    else:
        frame.give = choose(surroundings.DELIVERY, random)


def _parameter_list(parameters: list[str], random: Random) -> str:
    shuffled = sorted(random.sample(parameters, len(parameters)), key=lambda parameter: "->" in parameter)
    labels = (choose("<< ~ ~ ~ ~ _ ~ _ ~ <<for ~ with ~ from ~ using ~ in>> >>", random) for _ in shuffled)
    return ", ".join(f"{label} {parameter}".strip() for label, parameter in zip(labels, shuffled, strict=True))

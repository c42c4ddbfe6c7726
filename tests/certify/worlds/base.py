from logicbench.certify.batches import certify_row
from logicbench.certify.worlds.encoding import QUERIES
from logicbench.worlds.vocabulary import OPERATORS

NOUNS = {"person": "", "thing": " lamp", "place": " Yard", "group": " Guild"}
NAMES = ("Balada", "Corido", "Fenuba", "Halith", "Lemora")


def faults(row):
    return "; ".join(certify_row(row).faults)


def written(*statements):
    return [{"id": f"E{n}", "op": op, "args": args} for n, (op, *args) in enumerate(statements, 1)]


def check_wording(case, wording, grammar, nouns=NOUNS):
    """Each of the generator's templates, however rarely it is drawn, reads back as what it means."""
    for table in (wording.observations, wording.events):
        for form, templates in table.items():
            op = form.removesuffix("-")
            sorts = [sort for _, sort in OPERATORS[op].parameters]
            for template in templates:
                text, arguments = _filled(wording, template, sorts, nouns, negative=form != op)
                case.assertEqual(grammar.read_sentence(text), (op, arguments), text)
    for op, template in wording.questions.items():
        text, arguments = _filled(wording, template, QUERIES[op].sorts, nouns, negative=False)
        case.assertEqual(grammar.read_question(text), (op, arguments), text)


def _filled(wording, template, sorts, nouns, negative):
    constants = {"number": -3 if negative else 3, "flag": not negative}
    arguments = [
        constants[sort] if sort in constants else name + nouns[sort]
        for name, sort in zip(NAMES, sorts, strict=False)
    ]
    return wording.say(template, arguments, {name: name for name in arguments}), arguments

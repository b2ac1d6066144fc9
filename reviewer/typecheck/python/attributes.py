"""Which of ty's missing attributes are really missing."""

import ast
import re

from reviewer.prose import code
from reviewer.typecheck.fault import Fault, Origin
from reviewer.typecheck.python import classes
from reviewer.typecheck.python.site import Site

_MESSAGE = re.compile(r"(?:Object of type|Class) `(.+)` has no attribute `(\w+)`")
_SUPER = re.compile(r"<super: <class '(\w+)")
# As `Store`, `type[Store]` and `list[int]`.
_ONE_CLASS = re.compile(r"(?:type\[)?(?:\w+\.)*(\w+)(\[.*\])?\]?")
# What a test for truth or for None leaves of a type.
_NARROWING = re.compile(r" & ~\w+| \| None$|^None \| ")
_LITERALS = {'Literal["': "str", "LiteralString": "str", 'Literal[b"': "bytes"}
# A value of these types is seldom of a subclass.
_CONCRETE = {"str", "bytes", "int", "float", "list", "dict", "set", "Path", "datetime", "date", "timedelta"}
# A value of these types nearly always is.
_ABSTRACT = re.compile(
    r"object|None|type|Self|Literal|tuple|AST|expr|stmt|Node|Mapping|Sequence|Collection|Callable|Awaitable|[A-Z]"
    r"|_.*|\w*(Base|Abstract|Mutable|Iter|Generator)\w*|\w*(Error|Exception|IO|IOWrapper|Type|Protocol|Handler)"
)


def missing_attribute(site: Site) -> Fault | None:
    match = _MESSAGE.fullmatch(site.diagnostic.message)
    if match is None:
        return None
    described, name = match.groups()
    owner = _class_of(described, site)
    node = _attribute_at(site, name)
    if owner is None or node is None or name.startswith("__") or is_supplied(name, site):
        return None
    if _is_of_a_column(node, site) or (owner in _CONCRETE and _may_belie_annotation(node.value, site)):
        return None
    if _is_of_a_related_class(node, owner, site):
        return None
    is_called = any(isinstance(call, ast.Call) and call.func is node for call in site.nodes())
    origin = _origin_if_missing(owner, name, is_called, site, through_super=bool(_SUPER.match(described)))
    if origin is None:
        return None
    if _SUPER.match(described):
        evidence = f"No base class of {code(owner)} has {code(name)}"
    else:
        evidence = f"{code(owner)} has no {code(name)}"
    title = "No such method" if is_called else "No such attribute"
    return site.fault("bad-reference", title, evidence, name, origin, node.end_lineno)


def _is_of_a_column(node: ast.Attribute, site: Site) -> bool:
    """On the class of a model, a field is the ORM's own object, whatever its annotation says."""
    match node.value:
        case ast.Attribute(value=ast.Name(name) | ast.Attribute(attr=name)):
            owner = site.enclosing_class if name == "cls" else name
            definitions = classes.classes_named(owner or "", site.project) if owner else []
            family = classes.with_ancestors(definitions, site.project)
            return any(classes.is_dynamic(each, site.project) for each in family)
    return False


def _is_of_a_related_class(node: ast.Attribute, owner: str, site: Site) -> bool:
    """Whether a test uses a member of a class that shares a base with `owner`.

    A factory's annotation often names one class of such a family, and the test knows which it gets.
    """
    project = site.project
    if project.reading.roles.of(site.path) != "test" or ast.unparse(node.value) in ("self", "cls", "super()"):
        return False
    ancestors = classes.with_ancestors(classes.classes_named(owner, project), project)
    family = [member for ancestor in ancestors for member in classes.descendants(ancestor.name, project)]
    return any(classes.has_member(each, node.attr) for each in classes.with_ancestors(family, project))


def _may_belie_annotation(value: ast.expr, site: Site) -> bool:
    """Whether a variable is unpacked from a result, or is annotated and then given another value.

    ty keeps to the annotations there, and they are wrong more often than the code is.
    """
    function = site.enclosing_function
    if not isinstance(value, ast.Name) or function is None:
        return False
    is_annotated = False
    is_assigned = False
    for node in ast.walk(function):
        match node:
            case ast.arg(name, annotation) if annotation and name == value.id:
                is_annotated = True
            case ast.AnnAssign(ast.Name(name)) if name == value.id:
                is_annotated = True
            case ast.Assign([ast.Name(name)], ast.Call()) if name == value.id:
                is_assigned = True
            case ast.Assign([ast.Tuple(targets)], ast.Call()) if value.id in map(ast.unparse, targets):
                return True
    return is_annotated and is_assigned


def is_supplied(name: str, site: Site) -> bool:
    """Whether something may add the attribute at run time. What a test patches in counts for tests alone."""
    project = site.project
    if classes.is_patched_in(name, project):
        return True
    if re.search(rf"""hasattr\(.*["']{name}["']""", project.texts[site.path]):
        return True
    if project.reading.roles.of(site.path) != "test":
        return False
    is_mock_method = re.fullmatch(
        r"assert_\w+|call(ed|_\w+)|await_\w+|return_value|side_effect|\w*mock\w*", name
    )
    patched = rf"""\.{name}\s*=(?!=)|(attr|patch|object)\([^)]*["'.]{name}["']"""
    return bool(is_mock_method or re.search(patched, project.texts[site.path]))


def _class_of(described: str, site: Site) -> str | None:
    """Name the one class that ty's description of a type stands for."""
    through_super = _SUPER.match(described)
    if through_super:
        return through_super[1]
    described = _NARROWING.sub("", described)
    if described.startswith("(") and described.endswith(")"):
        described = described[1:-1]
    if re.fullmatch(r"(type\[)?Self@\w+\]?", described):
        return site.enclosing_class
    outside_brackets = re.sub(r"\[[^|&]*\]|\[[^\[\]]*\]", "", described)
    if "|" in outside_brackets or "&" in outside_brackets:
        return None
    for start, name in _LITERALS.items():
        if described.startswith(start):
            return name
    match = _ONE_CLASS.fullmatch(described)
    return match[1] if match else None


def _attribute_at(site: Site, name: str) -> ast.Attribute | None:
    for node in site.nodes():
        if isinstance(node, ast.Attribute) and node.attr == name and site.starts_here(node):
            return node if isinstance(node.ctx, ast.Load) else None
    return None


def _origin_if_missing(
    owner: str, name: str, is_called: bool, site: Site, *, through_super: bool
) -> Origin | None:
    project = site.project
    definitions = classes.classes_named(owner, project)
    # Of several classes with one name, the one around the line is meant.
    definitions = [node for node in definitions if node in site.statements] or definitions
    subclasses = classes.descendants(owner, project)
    # The object may be of a subclass, which may have other bases too.
    relatives = classes.with_ancestors([*definitions, *subclasses], project)
    if through_super:
        relatives = [node for node in relatives if node not in definitions and node not in subclasses]
    if any(classes.has_member(node, name) for node in relatives):
        return None
    if not definitions:
        return _origin_outside(owner, name, is_called, site)

    if "Mixin" in owner or any("Protocol" in classes.base_names(node) for node in definitions):
        return None
    if any(classes.is_dynamic(node, project) for node in classes.with_ancestors(definitions, project)):
        return None
    return "project"


def _origin_outside(owner: str, name: str, is_called: bool, site: Site) -> Origin | None:
    """Where the project has a member of that name, it is likelier that an annotation is wrong."""
    if _ABSTRACT.fullmatch(owner) or name.startswith("_"):
        return None
    if site.project.search(name, rf"def {name}\b|self\.{name}\b[^\n(]*=|^\s+{name}\s*:"):
        return None
    if owner in _CONCRETE:
        return "standard" if is_called else "unknown"
    return "unknown" if is_called else None

"""From SymPy's trees to forms, and back."""

from collections.abc import Iterator
from fractions import Fraction
from math import comb, factorial

import sympy

from symbounds.budget import Unsupported
from symbounds.expr.trees import Inequality, conditions_of, is_lenient
from symbounds.functions.symbolic import exponential, held_power, power
from symbounds.prover.atoms import PI, RANGES
from symbounds.prover.building import Builder
from symbounds.prover.forms import BASE, ONE, Atom, Form, Rational, product, total, variable
from symbounds.prover.regions import Sign

_SHORT_COUNTS = range(5000)
_HYPERBOLIC = (sympy.sinh, sympy.cosh, sympy.tanh)


def form_of(expr: sympy.Expr, builder: Builder) -> Form:
    """The form of an expression that is shown to be real and finite on the builder's region."""
    if expr.is_Symbol:
        return variable(expr.name)
    if expr.is_Rational:
        return Form.of(Fraction(expr.p, expr.q))
    if expr is sympy.E:
        return builder.exp(ONE)
    head, args = expr.func, [form_of(argument, builder) for argument in expr.args]
    if head is sympy.Add:
        return total(args)
    if head is sympy.Mul:
        return product(args)
    if head in (sympy.Pow, held_power):
        return _power(*args, builder=builder)
    if isinstance(expr, sympy.binomial):
        return _binomial(*args, builder=builder)
    if head in _HYPERBOLIC:
        up, down = builder.exp(args[0]), builder.exp(-args[0])
        if head is sympy.tanh:
            return builder.quotient(up - down, up + down)
        return (up + down if head is sympy.cosh else up - down) * Fraction(1, 2)
    if head is sympy.log and len(args) == 2:
        return builder.quotient(*(builder.checked_call(head, argument) for argument in args))
    if head is sympy.LambertW and expr.args[1:] not in ((), (-1,)):
        raise Unsupported
    if head not in RANGES or head in (BASE, sympy.polygamma):
        raise Unsupported
    return builder.checked_call(head, *args)


def _power(base: Form, exponent: Form, *, builder: Builder) -> Form:
    if exponent.rational is not None:
        return builder.checked_power(base, exponent.rational)
    if builder.shows(Sign(base, True)):
        return builder.exp(exponent * builder.log(base))
    return builder.checked_call(sympy.Pow, base, exponent)


def _binomial(n: Form, k: Form, *, builder: Builder) -> Form:
    if n.rational in _SHORT_COUNTS and k.rational in _SHORT_COUNTS:
        return Form.of(comb(int(n.rational or 0), int(k.rational or 0)))
    few = k.rational if k.rational in range(13) else None
    builder.need(Sign(k), Sign(n if few and builder.region.is_whole(n) else n - k))
    if few is not None:
        return product(n - i for i in range(int(few))) * Fraction(1, factorial(int(few)))
    top, first, second = (builder.call(sympy.loggamma, part + 1) for part in (n, k, n - k))
    return builder.exp(top - first - second)


def sign_of(inequality: Inequality, builder: Builder) -> Sign:
    margin = form_of(inequality.large, builder) - form_of(inequality.small, builder)
    return Sign(margin, inequality.strict)


def implied_by_existence(expr: sympy.Expr) -> Iterator[Inequality]:
    """What is certain wherever the expression is real, innermost first."""
    for node in sympy.postorder_traversal(expr):
        if node.args and not is_lenient(node.func, *node.args):
            yield from conditions_of(node.func, *node.args)


def expression(form: Form) -> sympy.Expr:
    """A tree with the form's value. Its symbols carry no assumptions."""
    terms = []
    for monomial, c in form.terms.items():
        factors = [power(_tree(a), _number(e)) for a, e in monomial if a.head is not sympy.exp]
        exponent = total(atom.args[0] * e for atom, e in monomial if atom.head is sympy.exp)
        for log in (atom for atom in exponent.atoms if atom.head is sympy.log):
            if (rate := exponent.by_power(log).get(1)) and rate.names:
                factors.append(power(expression(log.args[0]), expression(rate)))
                exponent -= rate * Form.of(log)
        if exponent.terms:
            factors.append(exponential(expression(exponent)))
        terms.append(sympy.Mul(_number(c), *factors))
    return sympy.Add(*terms)


def _number(number: Rational) -> sympy.Rational:
    return sympy.Rational(number.numerator, number.denominator)


def _tree(atom: Atom) -> sympy.Expr:
    if atom.is_name:
        return sympy.Symbol(atom.name)
    if atom.head is PI:
        return sympy.pi
    args = [expression(argument) for argument in atom.args]
    return args[0] if atom.head is BASE else atom.head(*args, evaluate=False)

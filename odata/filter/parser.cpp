#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <utility>

#include "odata/filter/filter.h"
#include "odata/filter/lexer.h"
#include "odata/model/limits.h"
#include "odata/model/text.h"

namespace lazulite {
namespace {

using Field = Comparison::Field;
using TokenKind = FilterToken::Kind;

// What a rule of the grammar yields: a condition, or else the name or literal in `token`.
struct Term {
  FilterToken token;
  std::optional<Filter> condition;

  bool is_name() const { return !condition && token.kind == TokenKind::word; }
  bool is_literal() const { return !condition && token.kind == TokenKind::literal; }
};

std::optional<Operator> as_operator(const FilterToken& token) {
  using enum Operator;
  for (const Operator op : {eq, ge, lt, gt, le, ne}) {
    if (token.is_word(operator_name(op))) return op;
  }
  return std::nullopt;
}

Operator mirrored(Operator op) {
  using enum Operator;
  return op == lt ? gt : op == gt ? lt : op == le ? ge : op == ge ? le : op;
}

Filter comparison(std::string_view name, Operator op, EdmType type, std::string literal) {
  return {Filter::Kind::comparison,
          {},
          {field_named(name), op, type, std::string(name), std::move(literal)}};
}

// A name that is no system property stands for a Boolean, as Azure cannot know better.
EdmType type_of(const Term& term) {
  if (term.condition) return EdmType::boolean;
  if (term.is_literal()) return term.token.type;
  const Field field = field_named(term.token.text);
  if (field == Field::custom) return EdmType::boolean;
  return field == Field::timestamp ? EdmType::datetime : EdmType::string;
}

// Takes a term of Boolean type.
Filter as_condition(Term term) {
  if (term.condition) return std::move(*term.condition);
  if (term.is_name()) return comparison(term.token.text, Operator::eq, EdmType::boolean, "\x01");
  return {term.token.value[0] != 0 ? Filter::Kind::all_of : Filter::Kind::any_of};
}

void add_operand(Filter& parent, Filter operand) {
  if (operand.kind != parent.kind) {
    parent.operands.push_back(std::move(operand));
  } else if (parent.operands.empty()) {
    parent.operands = std::move(operand.operands);
  } else {
    std::ranges::move(operand.operands, std::back_inserter(parent.operands));
  }
}

class Parser {
 public:
  explicit Parser(std::string_view text) : lexer_(text), token_(lexer_.next()) {}

  Filter parse() {
    if (token_.kind == TokenKind::end) return {};
    Term term = parse_list(Filter::Kind::any_of);
    if (token_.kind != TokenKind::end) throw unexpected("an operator, 'and' or 'or'");
    if (type_of(term) != EdmType::boolean) {
      throw lexer_.error_at(term.token.text, errors::invalid_input, "this needs a comparison")
          .worded("The $filter expression must evaluate to a single boolean value.");
    }
    return as_condition(std::move(term));
  }

 private:
  FilterToken advance() { return std::exchange(token_, lexer_.next()); }

  ApiError unexpected(std::string_view expected) const {
    const auto found = token_.kind == TokenKind::end ? "the end" : "'" + excerpt(token_.text) + "'";
    const bool has_capitals =
        token_.kind == TokenKind::word && to_lower(token_.text) != token_.text;
    return lexer_.syntax_error(token_.text,
                               fmt::format("expected {}, found {}{}", expected, found,
                                           has_capitals ? " (operators are lower case)" : ""));
  }

  ApiError unsupported(const FilterToken& token, std::string_view hint) const {
    return lexer_.error_at(token.text, errors::not_implemented, hint);
  }

  // Operands joined by `or`, or by the `and` that binds tighter.
  Term parse_list(Filter::Kind kind) {
    const bool is_or = kind == Filter::Kind::any_of;
    const auto parse_operand = [&] {
      return is_or ? parse_list(Filter::Kind::all_of) : parse_comparison();
    };
    Term left = parse_operand();
    while (token_.is_word(is_or ? "or" : "and")) {
      const FilterToken joint = advance();
      Term right = parse_operand();
      if (type_of(left) != EdmType::boolean || type_of(right) != EdmType::boolean) {
        throw lexer_.error_at(joint.text, errors::invalid_input, "both sides must be comparisons")
            .worded(fmt::format("A binary operator with incompatible types was detected. Found "
                                "operand types '{}' and '{}' for operator kind '{}'.",
                                type_name(type_of(left)), type_name(type_of(right)),
                                is_or ? "Or" : "And"));
      }
      Filter list{kind};
      add_operand(list, as_condition(std::move(left)));
      add_operand(list, as_condition(std::move(right)));
      left = {joint, std::move(list)};
    }
    return left;
  }

  Term parse_comparison() {
    Term left = parse_unary();
    auto op = as_operator(token_);
    if (!op) return left;
    const FilterToken joint = advance();
    Term right = parse_unary();
    if (left.is_literal()) {
      std::swap(left, right);
      op = mirrored(*op);
    }
    if (left.condition || right.condition) {
      throw unsupported(joint, "only properties can be compared; write not (a eq 1) in full");
    }
    if (!left.is_name() || !right.is_literal()) {
      throw unsupported(right.token,
                        "compare a property with a literal: 'text' takes quotes, and "
                        "true and false are lower case");
    }
    return {joint,
            comparison(left.token.text, *op, right.token.type, std::move(right.token.value))};
  }

  Term parse_unary() {
    if (token_.kind != TokenKind::open && !token_.is_word("not")) return parse_atom();
    if (++depth_ > limits::filter_depth_max) {
      throw lexer_
          .error_at(token_.text, errors::invalid_input,
                    fmt::format("the filter is nested over {} deep", limits::filter_depth_max))
          .worded("Recursion depth exceeded allowed limit.");
    }
    Term term = token_.kind == TokenKind::open ? parse_group() : parse_negation();
    --depth_;
    return term;
  }

  Term parse_group() {
    advance();
    Term term = parse_list(Filter::Kind::any_of);
    if (token_.kind != TokenKind::close) throw unexpected("an operator, 'and', 'or' or ')'");
    advance();
    return term;
  }

  Term parse_negation() {
    const FilterToken keyword = advance();
    Term operand = parse_unary();
    if (type_of(operand) != EdmType::boolean) {
      throw lexer_.error_at(keyword.text, errors::invalid_input, "write not (a eq 1) in full");
    }
    Filter negation{Filter::Kind::negation};
    negation.operands.push_back(as_condition(std::move(operand)));
    return {keyword, std::move(negation)};
  }

  Term parse_atom() {
    if (token_.kind != TokenKind::word && token_.kind != TokenKind::literal) {
      throw unexpected("a property or a literal");
    }
    if (token_.is_word("null")) {
      throw lexer_.error_at(token_.text, errors::invalid_input,
                            "null is never stored, so it cannot be compared");
    }
    Term term{advance()};
    if (term.is_name() && token_.kind == TokenKind::open) {
      throw unsupported(
          term.token,
          equals_ignoring_case(term.token.text, "not")
              ? "operators are lower case"
              : "Azure has no functions; for a prefix, write Name ge 'ab' and Name lt 'ac'");
    }
    for (const std::string_view arithmetic : {"add", "sub", "mul", "div", "mod"}) {
      if (token_.is_word(arithmetic)) throw unsupported(token_, "Azure has no arithmetic");
    }
    return term;
  }

  FilterLexer lexer_;
  FilterToken token_;
  std::size_t depth_ = 0;
};

}  // namespace

Filter parse_filter(std::string_view text) { return Parser(text).parse(); }

}  // namespace lazulite

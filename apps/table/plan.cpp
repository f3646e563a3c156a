#include "plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "dialect.hpp"
#include "selection.hpp"

namespace table {
namespace {

using namespace std::string_view_literals;
using Rows = std::span<const Record>;

/// Rows such as "1,5" are two columns, unless something hints at one with commas in its numbers.
void check_lone_column(Rows sample, const Layout& layout, const Options& options) {
  const Rows rows = sample.subspan(layout.data_start());
  const auto is_one_number = [](const Record& row) {
    return is_numeric(fmt::format("{}", fmt::join(row.fields, ",")));
  };
  if (layout.header || layout.columns.size() != 2 || !std::ranges::all_of(rows, is_one_number))
    return;
  constexpr auto cure =
      "give --delimiter semicolon for the first, or --delimiter comma for the second";
  if (layout.title_records > 0 && sample[layout.title_records - 1].fields.size() == 1) {
    throw Error(fmt::format(
        "line {} could name one column with decimal commas, or be the title of two columns: {}",
        sample[layout.title_records - 1].line, cure));
  }
  for (const Record& row : rows) {
    const std::string_view second = row.field(1);
    if (options.decimal != ',' && !(second.size() > 1 && second[0] == '0' && is_digits(second)))
      continue;
    throw Error(fmt::format("line {}: \"{},{}\" could be one number or two: {}", row.line,
                            row.field(0), second, cure));
  }
}

/// The majority decides, so that the minority is what gets reported.
Role role_by_contents(Rows rows, std::size_t index) {
  std::size_t numbers = 0;
  std::size_t words = 0;
  for (const Record& row : rows) {
    const CellKind kind = parse_cell(row.field(index), {}).kind;
    if (kind == CellKind::word) ++words;
    if (kind != CellKind::word && kind != CellKind::missing) ++numbers;
  }
  if (words > numbers) return Role::text;
  return numbers > 0 ? Role::number : Role::empty;
}

/// Such as "id", "Sample ID", "user_id" or "CustomerId", but not "acid" or "LIPID".
bool names_an_id(std::string_view name) {
  for (const auto whole : {"id"sv, "rowid"sv, "no."sv, "#"sv, "unnamed: 0"sv}) {
    if (spells(name, whole)) return true;
  }
  if (name.size() < 3 || !spells(name.substr(name.size() - 2), "id")) return false;
  const char before = name[name.size() - 3];
  return " _.-"sv.find(before) != std::string_view::npos ||
         (before >= 'a' && before <= 'z' && name[name.size() - 2] == 'I');
}

bool holds_ids(Rows rows, const Column& column, const Layout& layout, const Options& options) {
  // pandas and R write row labels under an empty name.
  if (layout.header && column.index == 0 && column.name.empty()) return true;
  return !options.keep_ids && names_an_id(column.name) &&
         std::ranges::all_of(rows, [&](const Record& row) {
           return is_digits(row.field(column.index)) || !is_numeric(row.field(column.index));
         });
}

/// What a column of numbers seems to be, if that is not a measurement.
std::optional<std::string_view> suspicion(Rows rows, std::size_t index) {
  constexpr std::size_t enough_rows = 10;
  if (rows.size() < enough_rows) return std::nullopt;
  bool counts = true;
  bool dates = true;
  bool padded = false;
  const double first = parse_cell(rows[0].field(index), {}).value;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::string_view field = rows[i].field(index);
    if (!is_digits(field)) return std::nullopt;
    counts = counts && parse_cell(field, {}).value == first + static_cast<double>(i);
    dates = dates && field.size() == 8 && field > "19" && field < "21" && field.substr(4) < "1232";
    padded = padded || (field.size() > 3 && field[0] == '0');
  }
  if (counts) return "counts up in ones";
  if (dates) return "seems to hold dates";
  if (padded) return "seems to hold codes";
  return std::nullopt;
}

/// Whether a word is such as "$12.50", "40%" or "3 kg".
bool is_quantity(std::string_view field) {
  for (const auto sign : {"$"sv, "€"sv, "£"sv, "¥"sv}) {
    if (field.starts_with(sign)) return is_numeric(trimmed(field.substr(sign.size())));
  }
  const std::size_t end = field.find_last_of("0123456789") + 1;
  return end < field.size() && is_numeric(field.substr(0, end));
}

bool holds_quantities(Rows rows, std::size_t index) {
  return is_quantity(rows[0].field(index)) && std::ranges::all_of(rows, [&](const Record& row) {
           return is_quantity(row.field(index)) || !is_word(row.field(index));
         });
}

void choose_by_contents(Plan& plan, Rows rows, const Options& options) {
  std::vector<std::string> text;
  for (const Column& column : plan.layout.columns) {
    Role& role = plan.roles[column.index];
    if (role == Role::number) continue;  // the weights
    role = role_by_contents(rows, column.index);
    const std::string_view example = rows[0].field(column.index);
    if (role == Role::empty) {
      if (column.name.empty() && example.empty()) continue;
      plan.notes.push_back(fmt::format("left out column {}, which has no numbers", column.label()));
    } else if (role == Role::text && holds_quantities(rows, column.index)) {
      plan.notes.push_back(fmt::format("left out column {}, whose numbers have units, as in \"{}\"",
                                       column.label(), excerpt(example)));
    } else if (role == Role::text) {
      text.push_back(column.label());
    } else if (holds_ids(rows, column, plan.layout, options)) {
      role = Role::ignored;
      plan.notes.push_back(fmt::format("left out column {}{} as row labels", column.label(),
                                       column.name.empty() ? ", which has no name," : ""));
    } else {
      plan.columns.push_back(column);
      if (const auto what = suspicion(rows, column.index)) {
        plan.notes.push_back(fmt::format(
            "column {} {}, and is clustered like the others: --columns can leave it out",
            column.label(), *what));
      }
    }
  }
  if (!text.empty()) {
    plan.notes.push_back(fmt::format("left out text column{} {}", text.size() > 1 ? "s" : "",
                                     fmt::join(text, ", ")));
  }
  if (plan.columns.empty()) {
    throw Error(fmt::format("no column of numbers remains: {}", fmt::join(plan.notes, "; ")));
  }
}

void choose_number_format(Plan& plan, Rows rows, const Options& options) {
  const std::optional<char> decimal =
      options.decimal ? options.decimal : detect_decimal(rows, plan.columns, plan.delimiter);
  plan.decimal = decimal.value_or('.');
  plan.grouped.assign(plan.roles.size(), options.decimal.has_value());
  if (options.decimal || !decimal) return;
  for (const Column& column : plan.columns) {
    const auto example = example_of_grouping(rows, column.index, *decimal);
    if (!example) continue;
    plan.grouped[column.index] = true;
    plan.notes.push_back(fmt::format("read \"{}\" in column {} as {}", *example, column.label(),
                                     parse_cell(*example, {*decimal, true}).value));
  }
}

}  // namespace

Plan make_plan(Rows sample, char delimiter, const Options& options) {
  Plan plan{.delimiter = delimiter, .layout = detect_layout(sample, delimiter, options)};
  const Layout& layout = plan.layout;
  plan.notes = layout.notes;
  plan.blank_is_missing = layout.columns.size() == 1 && !options.rows_are_known;
  if (delimiter == ',' && !options.delimiter) check_lone_column(sample, layout, options);
  if (layout.title_records > 0) {
    plan.notes.push_back(
        fmt::format("skipped the title above line {}", sample[layout.title_records].line));
  }
  const Rows rows = sample.subspan(layout.data_start());
  if (rows.empty()) throw Error("there are no rows of data");

  plan.roles.assign(layout.columns.size(), Role::ignored);
  std::optional<Column> weights;
  if (options.weights) {
    weights = select_weights(*options.weights, layout.columns);
    plan.roles[weights->index] = Role::number;
  }
  if (options.columns) {
    plan.columns = select_columns(*options.columns, layout.columns, weights);
  } else if (layout.header && !options.names.empty()) {
    plan.columns = select_names(options.names, layout.columns);
  } else {
    choose_by_contents(plan, rows, options);
  }
  if (weights && std::ranges::count(plan.columns, weights->index, &Column::index) > 0) {
    throw Error(fmt::format("--weights: the centres have column {} too", weights->label()));
  }
  if (weights) plan.columns.push_back(*weights);
  for (const Column& column : plan.columns) plan.roles[column.index] = Role::number;

  choose_number_format(plan, rows, options);
  return plan;
}

}  // namespace table

#include "records.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cell.hpp"
#include "error.hpp"

namespace table {
namespace {

constexpr unsigned char options = CSV_STRICT | CSV_REPALL_NL | CSV_EMPTY_IS_NULL;

/// What libcsv's callbacks write to.
struct Sink {
  Record& record;
  bool& ended;
  bool merge_delimiters;
};

void on_field(void* data, std::size_t size, void* context) {
  const auto& sink = *static_cast<Sink*>(context);
  if (data == nullptr) {
    if (!sink.merge_delimiters) sink.record.fields.emplace_back();
    return;
  }
  // libcsv trims only the fields that are not quoted.
  sink.record.fields.emplace_back(trimmed({static_cast<const char*>(data), size}));
}

void on_record(int /*terminator*/, void* context) { static_cast<Sink*>(context)->ended = true; }

}  // namespace

std::string_view Cursor::take_line() {
  const auto end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
  const std::string_view taken(text.begin(), end);
  text.remove_prefix(taken.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  ++line;
  return taken;
}

std::size_t Record::filled_width() const {
  std::size_t width = fields.size();
  while (width > 0 && fields[width - 1].empty()) --width;
  return width;
}

RecordReader::RecordReader(char delimiter) : delimiter_(delimiter) { csv_init(&parser_, options); }

RecordReader::~RecordReader() { csv_free(&parser_); }

void RecordReader::read(Cursor& cursor, Record& record) {
  record.line = cursor.line;
  record.fields.clear();
  csv_set_delim(&parser_, delimiter_);
  bool ended = false;
  Sink sink{record, ended, delimiter_ == ' '};
  const auto fail = [&](std::string_view why) {
    csv_free(&parser_);
    csv_init(&parser_, options);
    throw Error(fmt::format("line {}, column {}: {}", record.line, record.fields.size() + 1, why));
  };
  // libcsv does not count lines, so it gets one at a time.
  do {
    line_buffer_ = cursor.take_line();
    record.blank =
        line_buffer_.find_first_not_of(delimiter_ == '\t' ? " " : " \t") == std::string::npos;
    line_buffer_ += '\n';
    if (delimiter_ == ' ') std::ranges::replace(line_buffer_, '\t', ' ');
    if (csv_parse(&parser_, line_buffer_.data(), line_buffer_.size(), on_field, on_record, &sink) !=
        line_buffer_.size()) {
      fail("a quote is out of place: put the field in quotes, and double any quote inside it");
    }
  } while (!ended && !cursor.text.empty());
  if (!ended) fail("this quote is never closed");
}

std::string in_quotes(std::string_view field) {
  std::string text(2 * field.size() + 2, '\0');
  text.resize(csv_write(text.data(), text.size(), field.data(), field.size()));
  return text;
}

}  // namespace table

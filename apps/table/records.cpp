#include "records.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "table.hpp"

namespace table {
namespace {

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
  std::string_view field(static_cast<const char*>(data), size);
  field.remove_prefix(std::min(field.find_first_not_of(" \t"), field.size()));
  sink.record.fields.emplace_back(field.substr(0, field.find_last_not_of(" \t") + 1));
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

RecordReader::RecordReader(Cursor start, char delimiter) : cursor_(start), delimiter_(delimiter) {
  csv_init(&parser_, CSV_STRICT | CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
  csv_set_delim(&parser_, delimiter);
}

RecordReader::~RecordReader() { csv_free(&parser_); }

bool RecordReader::next(Record& record) {
  // libcsv does not count lines, so it gets one at a time.
  while (!cursor_.text.empty()) {
    if (record_ended_) {
      record.line = cursor_.line;
      record.fields.clear();
      record_ended_ = false;
    }
    line_buffer_ = cursor_.take_line();
    line_buffer_ += '\n';
    if (delimiter_ == ' ') std::ranges::replace(line_buffer_, '\t', ' ');
    Sink sink{record, record_ended_, delimiter_ == ' '};
    if (csv_parse(&parser_, line_buffer_.data(), line_buffer_.size(), on_field, on_record, &sink) !=
        line_buffer_.size()) {
      throw Error(fmt::format(
          "line {}, column {}: a quote is out of place: put the field in quotes, and double any "
          "quote inside it",
          record.line, record.fields.size() + 1));
    }
    if (record_ended_ && record.filled_width() > 0) return true;
  }
  if (!record_ended_) {
    throw Error(fmt::format("line {}, column {}: this quote is never closed", record.line,
                            record.fields.size() + 1));
  }
  return false;
}

}  // namespace table

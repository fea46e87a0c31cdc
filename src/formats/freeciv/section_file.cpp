#include "section_file.hpp"

#include <algorithm>
#include <cctype>
#include <format>
#include <string>
#include <string_view>
#include <utility>

#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::formats::freeciv {
namespace {

/// Twice the number of values in the rows of the tallest legal map.
constexpr int max_value_count = 3'000'000;

}  // namespace

class SectionFile::Parser {
 public:
  Parser(SectionFile& file, std::string_view source)
      : file_(file), input_(text::strip_utf8_bom(source)) {}

  void parse(std::span<const std::string_view> kept_sections) {
    for (skip_blank_lines(); !input_.empty(); skip_blank_lines()) {
      if (accept("[")) {
        const std::string_view name = parse_word();
        if (!accept("]")) throw_error("the section name has no closing ]");
        const bool is_kept = std::ranges::contains(kept_sections, name);
        section_ = is_kept ? &file_.sections_[name] : nullptr;
      } else {
        parse_entry();
      }
      expect_line_end();
    }
  }

 private:
  [[noreturn]] void throw_error(std::string_view cause) const {
    file_.throw_error(file_.current_line_, std::format("{}; the file is corrupt here", cause));
  }

  std::string_view consume(std::size_t byte_count) {
    const std::string_view consumed = input_.substr(0, byte_count);
    input_.remove_prefix(consumed.size());
    return consumed;
  }

  /// Consumes `token` if the input starts with it.
  bool accept(std::string_view token) {
    return input_.starts_with(token) && !consume(token.size()).empty();
  }

  void skip_blanks() {
    consume(input_.find_first_not_of(" \t\r"));
    if (input_.starts_with(';') || input_.starts_with('#')) consume(input_.find('\n'));
  }

  void skip_blank_lines() {
    for (skip_blanks(); accept("\n"); skip_blanks()) ++file_.current_line_;
  }

  void expect_line_end() {
    skip_blanks();
    if (!input_.empty() && !input_.starts_with('\n')) {
      throw_error("unexpected text after the value");
    }
  }

  std::string_view parse_word(std::string_view punctuation = "_.-+") {
    const auto is_delimiter = [&](char character) {
      return std::isalnum(static_cast<unsigned char>(character)) == 0 &&
             !punctuation.contains(character);
    };
    return consume(std::ranges::find_if(input_, is_delimiter) - input_.begin());
  }

  /// Parses a string after its opening quote. It may span several lines.
  std::string_view parse_quoted(char quote) {
    std::size_t length = 0;
    while (length < input_.size() && input_[length] != quote) {
      length += input_[length] == '\\' ? 2 : 1;
    }
    if (length >= input_.size()) {
      throw_error("the string that starts on this line has no closing quote");
    }
    const std::string_view string = consume(length);
    consume(1);
    const int start_line = file_.current_line_;
    file_.current_line_ += int(std::ranges::count(string, '\n'));
    // A missing closing quote is detected only when the next string's opening quote is taken for
    // it.
    if (file_.current_line_ > start_line && input_.find_first_of(",);# \t\r\n") != 0 &&
        !input_.empty()) {
      file_.throw_error(start_line,
                        "the string on this line has no closing quote; the file is corrupt here");
    }
    return string;
  }

  Value parse_value() {
    const int line = file_.current_line_;
    const bool is_translated = accept("_(");
    const char quote = input_.empty() ? '\0' : input_.front();
    if (quote == '"' || quote == '\'' || quote == '$') {
      consume(1);
      const Value string{parse_quoted(quote), line};
      if (is_translated && !accept(")")) throw_error("a closing ) is missing");
      return string;
    }
    const std::string_view word = parse_word();
    if (word.empty() || is_translated) throw_error("a value is missing");
    return {word, line};
  }

  void parse_row(Entry& entry) {
    if (section_ != nullptr) entry.emplace_back();
    do {
      skip_blank_lines();
      const Value next = parse_value();
      skip_blanks();
      if (section_ == nullptr) continue;
      if (++value_count_ > max_value_count) {
        throw_error(std::format("there are over {} values", max_value_count));
      }
      entry.back().push_back(next);
    } while (accept(","));
  }

  void parse_entry() {
    const int line = file_.current_line_;
    const std::string_view key = parse_word("_.-+,[]");
    skip_blanks();
    if (key.empty() || !accept("=")) throw_error("this line is neither key=value nor a [section]");
    skip_blank_lines();
    Entry entry;
    if (accept("{")) {
      for (skip_blank_lines(); !accept("}"); skip_blank_lines()) {
        if (input_.empty() || input_.starts_with('[')) throw_error("a table has no closing }");
        parse_row(entry);
        if (!input_.starts_with('}')) expect_line_end();
      }
    } else {
      parse_row(entry);
    }
    if (section_ == nullptr || entry.empty()) return;
    section_->last_line = file_.current_line_;
    if (!section_->entries.emplace(key, std::move(entry)).second) {
      file_.throw_error(line, std::format("{} is defined twice; remove one", key.substr(0, 40)));
    }
  }

  SectionFile& file_;
  std::string_view input_;
  Section* section_ = nullptr;  ///< the current section; null if it is not kept
  int value_count_ = 0;
};

std::string SectionFile::Value::unescape() const {
  std::string result;
  for (std::size_t i = 0; i < raw.size(); ++i) {
    const bool is_escape = raw[i] == '\\' && i + 1 < raw.size();
    if (is_escape) ++i;
    result += is_escape && raw[i] == 'n' ? '\n' : raw[i];
  }
  return result;
}

SectionFile::SectionFile(std::string_view text, std::string source_name,
                         std::span<const std::string_view> kept_sections)
    : source_name_(std::move(source_name)) {
  Parser(*this, text).parse(kept_sections);
}

const SectionFile::Entry* SectionFile::find(std::string_view section, std::string_view key) const {
  const auto match = sections_.find(section);
  if (match == sections_.end()) return nullptr;
  const auto entry = match->second.entries.find(key);
  return entry == match->second.entries.end() ? nullptr : &entry->second;
}

int SectionFile::get_last_line(std::string_view section) const {
  const auto match = sections_.find(section);
  return match == sections_.end() || match->second.last_line == 0 ? current_line_
                                                                  : match->second.last_line;
}

void SectionFile::throw_error(int line, std::string_view cause) const {
  throw UsageError(std::format("{}:{}: {}", source_name_, line, cause));
}

}  // namespace worldfarm::formats::freeciv

#include "reference.hpp"

#include <array>
#include <format>
#include <string_view>
#include <utility>

#include "help.hpp"
#include "worldfarm/settings/values.hpp"

namespace worldfarm::cli {
namespace {

std::string escape_with_backslash(std::string_view text, std::string_view special_chars) {
  std::string escaped;
  for (const char c : text) {
    if (special_chars.contains(c)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string escape_roff(std::string_view text) {
  return "\\&" + escape_with_backslash(text, "\\-");
}

std::string format_roff_entry(const std::string& term, const std::string& text) {
  return std::format(".TP\n\\fB{}\\fR\n{}\n", escape_roff(term), escape_roff(text));
}

constexpr std::string_view settings_introduction = R"(# Settings

<!-- Generated: worldfarm help --as markdown > docs/settings.md -->

A manifest is a TOML file of these keys. Every key is also a flag, and flags override the manifest.

```toml
name = "Midgard"
size = "1024x512"
land = 40
formats = ["freeciv", "map"]

[freeciv]
players = 8
```

```sh
worldfarm run midgard.toml --seed 7 --freeciv.players 6 --out midgard
```

| Scope | Meaning |
|---|---|
| world | Determines the simulated world, and so identifies a checkpoint. `resume` and `export` cannot change it. |
| output | Determines the output files. It is stored with the world, and `resume` and `export` may change it. |
| invocation | Applies to one command, and is never stored. |

Keys and choices are case-insensitive, and forms such as `Iso Hex`, `400 X 400` and `33%` are accepted.
A duration is `90s`, `5min`, `2h`, `1d`, `1h30min`, `HH:MM:SS` or `D-HH:MM:SS`. A boolean flag needs
no value (`--extended`). A list flag takes `a,b`, and repeating the flag appends to the list. A
relative path in a manifest is relative to the manifest's directory. A manifest is UTF-8, of at most
1 MiB, and a value has at most 4,096 bytes.
)";

}  // namespace

std::string render_settings_markdown() {
  constexpr std::array scope_names{"world", "output", "invocation"};
  constexpr std::string_view markdown_special_chars = "\\|*<_";
  std::string page(settings_introduction);
  for (const KeySection& section : get_key_sections()) {
    page += std::format("\n## {}\n\n| Key | Values | Default | Scope | Meaning |\n", section.title);
    page += "|---|---|---|---|---|\n";
    for (const Key& key : section.keys) {
      page +=
          std::format("| `{}` | {}{} | {} | {} | {} |\n", key.name,
                      escape_with_backslash(describe_accepted_values(key), markdown_special_chars),
                      key.type == ValueType::percent ? " per cent" : "",
                      key.default_value.empty() ? "" : std::format("`{}`", key.default_value),
                      scope_names.at(std::to_underlying(key.scope)),
                      escape_with_backslash(format_key_summary(key), markdown_special_chars));
    }
  }
  return page;
}

std::string render_man_page() {
  std::string page = std::format(R"(.TH WORLDFARM 1 "" "worldfarm {}"
.nh
.ad l
.SH NAME
worldfarm \- generate plausible planets from plates, weather and rivers
.SH SYNOPSIS
.B worldfarm
.I COMMAND
.RI [ ARGUMENTS ]
.SH DESCRIPTION
worldfarm simulates a planet, in one process or on MPI ranks, and writes Freeciv scenarios, images and data.
A MANIFEST is a TOML file of the settings below; each is also a flag, and flags override the manifest.
A PATH is a run directory, a world.h5, a Freeciv scenario, or a library with \-\-seed or \-\-id.
.SH COMMANDS
)",
                                 get_program_version());
  for (const Command& command : get_commands()) {
    page += format_roff_entry(command.name + " " + command.usage, command.summary + ".") + ".RS\n";
    for (const Option& option : command.options)
      page += format_roff_entry(format_flag_syntax(option), option.help);
    page += ".RE\n";
  }
  page += ".SH SETTINGS\n";
  for (const KeySection& section : get_key_sections()) {
    page += std::format(".SS {}\n", section.title);
    for (const Key& key : section.keys)
      page += format_roff_entry(format_flag_syntax(key), format_key_description(key));
  }
  return page + R"(.SH EXIT STATUS
0 done; 1 failed; 2 invalid usage or settings; 75 stopped cleanly and resumable.
.SH EXAMPLES
.nf
worldfarm run \-\-seed 1 \-\-out my\-world
worldfarm export my\-world \-\-freeciv.players 6 \-\-out for\-six
.fi
)";
}

std::string render_bash_completion() {
  std::string command_names, flag_cases, choice_cases;
  for (const Command& command : get_commands()) {
    command_names += command.name + " ";
    std::string names = "--help";
    for (const Option& option : command.options) names += " --" + option.name;
    for (const Key& key : get_all_keys()) {
      if (command.accepts_key(key)) names += " --" + key.name;
    }
    flag_cases += std::format("    {}) words='{}' ;;\n", command.name, names);
  }
  for (const Key& key : get_all_keys()) {
    std::string names;
    for (const std::string& choice : key.choices) names += choice + " ";
    if (!names.empty()) choice_cases += std::format("    --{}) words='{}' ;;\n", key.name, names);
  }
  return std::format(R"bash(# Bash completion for worldfarm.
_worldfarm() {{
  local command_index=1 current=${{COMP_WORDS[COMP_CWORD]}} prefix='' words=''
  [[ ${{COMP_WORDS[1]}} == submit && $COMP_CWORD -gt 1 ]] && command_index=2
  [[ $current == -* ]] && case ${{COMP_WORDS[command_index]}} in
{}  esac
  case ${{COMP_WORDS[COMP_CWORD - 1]}} in
{}  esac
  ((COMP_CWORD == command_index)) && words='{}--help --version'
  [[ $current == *,* ]] && prefix=${{current%,*}},
  mapfile -t COMPREPLY < <(compgen -P "$prefix" -W "$words" -- "${{current##*,}}")
}}
complete -o default -F _worldfarm worldfarm
)bash",
                     flag_cases, choice_cases, command_names);
}

}  // namespace worldfarm::cli

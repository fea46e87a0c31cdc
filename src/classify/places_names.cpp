// Generates place names. Each region has one invented language with its own phonemes and suffixes.
// A name is one syllable, occasionally two, and a suffix.
#include <algorithm>
#include <array>
#include <numeric>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "places_terrain_sample.hpp"

namespace worldfarm::classify {
namespace {

/// Each member is a space-separated list. Codas are the consonants that follow a vowel.
struct Language {
  std::string_view onsets, vowels, codas, town_suffixes, feature_suffixes;
};

constexpr std::array<Language, 10> languages{{
    {"B Br D H W Th St C M R Wh", "a e i o a e", "ld rn ll mb nd rl dd v",
     "ingham erton wick bury ford mere stead worth", "er en ow ell"},
    {"Sk H Fj Gr V Th R Sn Br Tr", "a o e u y a", "ld rn v nd lm rd m l",
     "vik heim stad ness holm sund gard", "a en ir ald"},
    {"V C S L M T P Fl Al Or", "a e i o a e", "l r nt ss v rr n ll", "ia ento ona ara ino ezza ola",
     "ia ano ora ine"},
    {"Q Z M H S K Sh B J Dh", "a a i u a", "r h z b m s d shk", "abad ir ah ara un iyah and",
     "ar im an ud"},
    {"K T M N H S Y Sh Ch", "a i o u a", "k m n r s t z", "awa oka ama ima ato uri eda",
     "ai o ami en"},
    {"Z V Kr D Br M Sl R Dr L", "a o e i o", "r l v st zh br d m",
     "ovo ograd itsa insk ava ets ino", "ava in ora ya"},
    {"K M H L W P T N", "a o u a i e", "l n h k m p", "ani oa ua alu iki ea olo", "ea ai oa au"},
    {"Th K P M D X Ph L Chr", "e a o y i", "r l nth ss m d ph", "os opolis ia on ene ikos essa",
     "os ys ion ea"},
    {"C Gw Ll D Br T M Gl P", "a e y o ae", "r n dd l rr nn v", "ach wyn oc more eth avon ig",
     "an wy og ith"},
    {"T X Ch Tl Z M C Y", "a o i e a", "l c p x t m ch", "atlan epec alco ula apan itla ico",
     "al atl ec an"},
}};

/// Offensive substrings that random generation would otherwise produce occasionally.
constexpr std::string_view blocklist =
    "shit shat piss puss tit cum cunt coc dik dild slut whor rape nig naz kike jap turd hom "
    "pedo peni sem anus anal kkk puta caca kaka mong pak mook sperm harem muha moha hitl";

constexpr int towns_per_language = 12, attempts_per_syllable = 30;
constexpr std::size_t max_name_length = 11;

std::vector<std::string_view> split_words(std::string_view text) {
  return text | std::views::split(' ') |
         std::views::transform([](auto word) { return std::string_view(word); }) |
         std::ranges::to<std::vector>();
}

bool is_vowel(char character) { return std::string_view("aeiouy").contains(character); }

std::string generate_name(const Language& language, bool is_town, int syllable_count,
                          Random random) {
  int draw_count = 0;
  const auto choose_word = [&](std::string_view choices) {
    const std::vector<std::string_view> words = split_words(choices);
    return words[random.uniform_int(draw_count++, std::ssize(words))];
  };
  std::string name(choose_word(language.onsets));
  for (int i = 0; i < syllable_count; ++i) {
    name += choose_word(language.vowels);
    name += choose_word(language.codas);
  }
  const std::string_view suffix =
      choose_word(is_town ? language.town_suffixes : language.feature_suffixes);
  if (!is_vowel(suffix.front())) {  // avoids long consonant clusters
    while (!is_vowel(name[name.size() - 2])) name.pop_back();
    if (name.back() == suffix.front()) name.pop_back();
  }
  return name += suffix;
}

bool is_allowed_name(std::string name) {
  name.front() = char(name.front() - 'A' + 'a');
  return std::ranges::none_of(split_words(blocklist),
                              [&](std::string_view word) { return name.contains(word); });
}

/// Returns one center per language, by farthest-point sampling from the largest town.
std::vector<Point> select_language_centers(const std::vector<Town>& towns, const Grid& grid) {
  if (towns.empty()) return {Point{}};
  const std::size_t count = std::min(towns.size() / towns_per_language + 1, languages.size());
  std::vector<Point> centers{towns.front().position};
  while (centers.size() < count) {
    const auto compute_min_distance = [&](const Town& town) {
      double min_distance = 1e30;
      for (const Point center : centers)
        min_distance =
            std::min(min_distance, norm(grid.compute_displacement(center, town.position)));
      return min_distance;
    };
    centers.push_back(std::ranges::max_element(towns, {}, compute_min_distance)->position);
  }
  return centers;
}

}  // namespace

void assign_names(Gazetteer& gazetteer, const Grid& grid, Random random) {
  const std::vector<Point> centers = select_language_centers(gazetteer.towns, grid);
  std::array<int, languages.size()> language_order{};
  std::iota(language_order.begin(), language_order.end(), 0);
  std::ranges::stable_sort(language_order, {}, [&](int i) { return random.generate_bits(-1 - i); });

  std::set<std::string> used_names;
  const auto generate_unique_name = [&](Point position, bool is_town) {
    const auto center = std::ranges::min_element(
        centers, {}, [&](Point other) { return norm(grid.compute_displacement(other, position)); });
    const Language& language = languages[language_order[center - centers.begin()]];
    // Names get longer as attempts fail, so an unused one is found quickly.
    for (int attempt = 0;; ++attempt) {
      const Random stream = random.derive_stream(std::ssize(used_names)).derive_stream(attempt);
      const int syllable_count =
          1 + attempt / attempts_per_syllable + (stream.unit(-1) < 0.25f ? 1 : 0);
      std::string name = generate_name(language, is_town, syllable_count, stream);
      const bool is_short_enough =
          name.size() <= max_name_length || attempt >= attempts_per_syllable;
      if (is_short_enough && is_allowed_name(name) && used_names.insert(name).second) return name;
    }
  };
  for (Town& town : gazetteer.towns) town.name = generate_unique_name(town.position, true);
  for (Feature& feature : gazetteer.features) {
    const Point midpoint = feature.label_path[feature.label_path.size() / 2];
    feature.name.replace(feature.name.find("{}"), 2, generate_unique_name(midpoint, false));
  }
}

}  // namespace worldfarm::classify

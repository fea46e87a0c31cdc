// Arithmetic on points of the plane.
#pragma once

#include <cmath>

#include "worldfarm/grid/grid.hpp"

namespace worldfarm {

constexpr Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
constexpr Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
constexpr Point operator*(Point a, double k) { return {a.x * k, a.y * k}; }
constexpr double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
constexpr Point lerp(Point a, Point b, double fraction = 0.5) { return a + (b - a) * fraction; }
inline double norm(Point a) { return std::sqrt(dot(a, a)); }
inline double distance(Point a, Point b) { return norm(a - b); }

}  // namespace worldfarm

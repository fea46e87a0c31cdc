// The channels of a cell's rock, a PackedSnorm8x4. The noise channels are advected with the crust.
#pragma once

namespace worldfarm::rock {

inline constexpr int fine_noise = 0;    ///< a few cells: hardness, peaks, abyssal hills
inline constexpr int medium_noise = 1;  ///< several hundred km: the bends and gaps of ranges
inline constexpr int coarse_noise = 2;  ///< thousands of km: uplands, basins, the width of ranges
inline constexpr int continental = 3;   ///< 0 for oceanic crust, 1 for continental crust

}  // namespace worldfarm::rock

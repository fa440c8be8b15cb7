#pragma once

// `save` and `load` for every type in the library. To compile less, include only the header in
// save/ that is named after the folder of the type that you save.

#include <semspace/io/save/core.hpp>
#include <semspace/io/save/hierarchy.hpp>
#include <semspace/io/save/matrix.hpp>
#include <semspace/io/save/network.hpp>
#include <semspace/io/save/poincare.hpp>
#include <semspace/io/save/reasoning.hpp>
#include <semspace/io/save/space.hpp>
#include <semspace/io/save/svd.hpp>
#include <semspace/io/save/text.hpp>
#include <semspace/io/save/vsa.hpp>

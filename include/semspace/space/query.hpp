#pragma once

#include <semspace/core/mix.hpp>
#include <semspace/core/search.hpp>

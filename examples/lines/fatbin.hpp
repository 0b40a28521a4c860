// What this program would do on GPUs that are not here. It takes the tables alone, and no driver.
#pragma once

namespace lines {

// Prints each compiled target's paths and policies, and what some common GPUs would load.
// `architectures` is a list such as "75-real 90a-real 120-virtual".
void describe_fatbin(const char* architectures);

}  // namespace lines

// What this program would do on GPUs that are not here. It takes the tables alone, and no driver.
#pragma once

namespace lines {

// Prints each compiled target's paths and policies, and what some common GPUs would load.
// `architectures` holds MARKED:KIND:CODE for each image, such as "90a:cubin:90a 80:ptx:80".
void describe_fatbin(const char* architectures);

}  // namespace lines

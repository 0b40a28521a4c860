#error "No listed target is of this family, so this file must not be built."

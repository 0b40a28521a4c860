// The block sizes are those of witness.cuh.
bool part_80(int threads);
bool part_90(int threads);
bool part_90a(int threads);

int main() { return part_80(224) && part_90(160) && part_90a(352) ? 0 : 1; }

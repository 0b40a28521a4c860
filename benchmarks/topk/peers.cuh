// The peers, each in a file of its own, since each is optional. Neither is asked for a tie rule.
#pragma once

#include "task.cuh"

namespace bench {

ready_call cub_topk(const topk_task<float>& task);
ready_call cub_batched_topk(const topk_task<float>& task);
ready_call flashinfer_topk(const topk_task<float>& task);

}  // namespace bench

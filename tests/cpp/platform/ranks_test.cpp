#include "../testing/sandbox.h"
#include "platform/cores.h"
#include "platform/rank.h"

namespace cudafy::platform {
namespace {

using namespace cudafy::test_support;

class Ranks : public Sandbox {
protected:
    static std::string place() { return fmt::format("{} of {}", local_rank().index, local_rank().count); }
};

TEST_F(Ranks, EachLauncherIsReadAndOutranksTheSlurmJobAroundIt) {
    EXPECT_EQ(place(), "0 of 1");
    set("SLURM_LOCALID", "0");
    set("SLURM_STEP_TASKS_PER_NODE", "1(x2)");
    for (const auto& [rank, size] : {std::pair{"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
                                     {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
                                     {"MVP_COMM_WORLD_LOCAL_RANK", "MVP_COMM_WORLD_LOCAL_SIZE"},
                                     {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"}}) {
        set(rank, "2");
        EXPECT_EQ(place(), "2 of 3");
        set(size, "6");
        EXPECT_EQ(place(), "2 of 6");
        set(rank, "");
    }
}

TEST_F(Ranks, SlurmCountsTheTasksOfThisNodeAndNoneForABatchScript) {
    set("SLURM_LOCALID", "0");
    set("SLURM_TASKS_PER_NODE", "8");
    EXPECT_EQ(place(), "0 of 1");
    set("SLURM_LOCALID", "1");
    set("SLURM_STEP_TASKS_PER_NODE", "4(x2),3,12(x10),2");
    for (const auto& [node, tasks] : {std::pair{"0", 4U}, {"1", 4U}, {"2", 3U}, {"3", 12U}, {"12", 12U}, {"13", 2U}}) {
        set("SLURM_NODEID", node);
        EXPECT_EQ(place(), fmt::format("1 of {}", tasks));
    }
    set("SLURM_NODEID", "14");
    EXPECT_TRUE(contains(error_of(local_rank), "'4(x2),3,12(x10),2', which has no count for node 14"));
}

TEST_F(Ranks, ABadNumberIsNamed) {
    for (const char* value : {"-1", "1x", "99999999999"}) {
        set("MPI_LOCALRANKID", value);
        EXPECT_TRUE(contains(error_of(local_rank), fmt::format("MPI_LOCALRANKID is '{}'", value)));
    }
}

TEST_F(Ranks, TheShareOfCoresFollowsBindingJobAndQuota) {
    EXPECT_EQ(share_of({.own = 64, .job = 64}, 4), 16U);
    EXPECT_EQ(share_of({.own = 32, .job = 64}, 8), 8U);
    EXPECT_EQ(share_of({.own = 2, .job = 64}, 4), 2U);
    EXPECT_EQ(share_of({.own = 2, .job = 2}, 4), 1U);
    EXPECT_EQ(share_of({64, 64, "800000 100000\n"}, 4), 2U);
    EXPECT_EQ(share_of({64, 64, "150000 100000\n"}, 1), 2U);
    EXPECT_EQ(share_of({4, 4, "800000 100000\n"}, 1), 4U);
    EXPECT_EQ(share_of({64, 64, "max 100000\n"}, 1), 64U);
}

} // namespace
} // namespace cudafy::platform

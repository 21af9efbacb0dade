from distributed import Event, LocalCluster

from phrasewalk_loaders.executors import open_workers

TASK_COUNT = 4


def test_pending_tasks_follow_a_dask_cluster_that_starts_without_workers():
    def wait_for_last_task():
        return Event("last task").wait(30)

    def run_last_task():
        Event("last task").set()
        return True

    with (
        LocalCluster(
            n_workers=0,
            threads_per_worker=TASK_COUNT,
            processes=False,
            protocol="tcp://",
            host="127.0.0.1",
            dashboard_address=None,
        ) as cluster,
        open_workers(1, scheduler=cluster.scheduler_address) as workers,
    ):
        cluster.scale(1)
        tasks = [wait_for_last_task] * (TASK_COUNT - 1) + [run_last_task]
        results = dict(workers.run_tasks(enumerate(tasks)))
    assert results == dict.fromkeys(range(TASK_COUNT), True)

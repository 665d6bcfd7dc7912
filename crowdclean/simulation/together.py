"""Simulated people who all work at once. A round ends when all who stay have sent their task."""

from crowdclean import runner
from crowdclean.simulation import steps
from crowdclean.simulation.survey import answer_at_random
from crowdclean.storage import StoredStudy, TaskRecord


class SimulatedRoom:
    """The people of one study. All are there from the start, and none is replaced."""

    def __init__(self, study: StoredStudy, crowds: steps.CrowdsByArm, clock: steps.Clock) -> None:
        self._study = study
        self._crowds = crowds
        self._clock = clock
        arrivals = [steps.arrive(study) for _ in range(study.settings.n_people)]
        self._records = {record.id: record for record, _ in arrivals}
        self._present = {record.id: worker for record, worker in arrivals}

    def hold_round(self) -> None:
        """Give everybody a task, have each send it in their own time, and end the round."""
        study = self._study
        started_at = self._clock.now
        tasks = self._deal()
        seconds = {}
        for task in tasks:
            seconds[task.id] = steps.draw_seconds(study, self._present[task.worker_id], task)
        for task in sorted(tasks, key=lambda task: seconds[task.id]):
            self._clock.now = started_at + seconds[task.id]
            steps.send_task(study, self._present[task.worker_id], task)
        runner.move_on(study, runner.describe_round(study).number)

    def leave(self) -> None:
        """Have those who stayed to the end answer the last questions."""
        for worker_id in self._present:
            runner.stop_working(self._study, worker_id)
            answer_at_random(self._study, self._records[worker_id], "after")

    def _deal(self) -> list[TaskRecord]:
        """Return the tasks of those who stay. A dropout takes one and is not seen again."""
        tasks = []
        for worker_id, worker in list(self._present.items()):
            task = runner.assign_task(self._study, worker_id).task
            if task is None:
                continue
            steps.enter_arm(self._study, worker, task, self._crowds)
            if worker.drops_out:
                del self._present[worker_id]
            else:
                tasks.append(task)
        return tasks

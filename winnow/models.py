from django.db import models
from django.utils import timezone


class Heartbeat(models.Model):
    """When the scheduler, or any worker on a queue, last showed that it is alive."""

    name = models.CharField(max_length=16, primary_key=True)
    at = models.DateTimeField()
    faulty = models.BooleanField(default=False, help_text="Alive, but without something that its work needs.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def record(name: str, faulty: bool = False) -> None:
        beat = Heartbeat(name, timezone.now(), faulty)
        Heartbeat.objects.bulk_create(
            [beat], update_conflicts=True, update_fields=["at", "faulty"], unique_fields=["name"]
        )

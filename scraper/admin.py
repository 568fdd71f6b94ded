from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from scraper.errors import BadAddress
from scraper.models import Allowance, Host, RobotsFile, Source
from scraper.urls import clean_url


class ReadOnlyAdmin(admin.ModelAdmin[Any]):
    """For rows that Winnow keeps in step with others, which an edit by hand would break."""

    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class DisposableAdmin(ReadOnlyAdmin):
    """For rows that go with their owner: the admin refuses to delete a source or a user unless it may delete these."""

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return admin.ModelAdmin.has_delete_permission(self, request, obj)


class SourceForm(forms.ModelForm[Source]):
    def clean_url(self) -> str:
        try:
            return clean_url(self.cleaned_data["url"])
        except BadAddress as error:
            raise forms.ValidationError(str(error)) from error


@admin.register(Source)
class SourceAdmin(admin.ModelAdmin[Source]):
    form = SourceForm
    list_display = ("__str__", "kind", "category", "enabled", "last_success_at", "next_poll_at", "error")
    list_filter = ("enabled", "kind", "category")
    search_fields = ("name", "url", "domain")
    actions = ("poll_now",)
    chosen_fields = ("kind", "url", "name", "domain", "category", "selector", "enabled")

    def get_readonly_fields(self, request: HttpRequest, obj: Source | None = None) -> list[str]:
        """All else is polling's own record. So is a saved address, since that record is about it."""
        if not obj:
            return []
        return ["kind", "url", *(f.name for f in Source._meta.fields if f.name not in self.chosen_fields)]

    def get_fields(self, request: HttpRequest, obj: Source | None = None) -> list[Any]:
        return list(dict.fromkeys([*self.chosen_fields, *self.get_readonly_fields(request, obj)]))

    @admin.action(description="Poll the selected sources now", permissions=["change"])
    def poll_now(self, request: HttpRequest, sources: QuerySet[Source]) -> None:
        self.message_user(request, f"Sources due now: {sources.update(next_poll_at=timezone.now())}.")


admin.site.register([Allowance, Host, RobotsFile], ReadOnlyAdmin)

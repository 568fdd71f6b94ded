from django.urls import path

from accounts import views

app_name = "accounts"

urlpatterns = [
    path("", views.preferences, name="preferences"),
    path("change/", views.change, name="change"),
    path("feed/", views.feed_token, name="feed_token"),
    path("export/", views.export, name="export"),
    path("delete/", views.delete, name="delete"),
    # Comes before allauth's view at the same address.
    path("password/reset/", views.reset_password),
]

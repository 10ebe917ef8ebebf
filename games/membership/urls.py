"""Routes of the settings."""

from django.urls import path

from games.membership import views

urlpatterns = [
    path("", views.settings_page, name="account_settings"),
    path("preference/", views.preference, name="account_preference"),
    path("password/", views.password_page, name="account_change_password"),
    path("email/", views.email_page, name="account_email"),
    path("email/resend/", views.resend_link, name="account_resend_link"),
    path("data/", views.download, name="account_download"),
    path("delete/", views.delete_page, name="account_delete"),
]

"""The parts of django-allauth that the site offers."""

from allauth.account import views
from django.urls import path

from accounts.views import SignupView

urlpatterns = [
    path("signup/", SignupView.as_view(), name="account_signup"),
    path("login/", views.login, name="account_login"),
    path("logout/", views.logout, name="account_logout"),
    path("settings/", views.logout, name="account_settings"),
    path("inactive/", views.account_inactive, name="account_inactive"),
]

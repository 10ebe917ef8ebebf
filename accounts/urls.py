"""Getting into an account: the parts of django-allauth that the site offers, and mailed links."""

from allauth.account import views
from django.urls import path
from django.views.generic import TemplateView

from accounts import links
from accounts.views import SignupView

urlpatterns = [
    path("signup/", SignupView.as_view(), name="account_signup"),
    path("login/", views.login, name="account_login"),
    path("logout/", views.logout, name="account_logout"),
    path("inactive/", views.account_inactive, name="account_inactive"),
    path("confirm-email/<int:user_id>/<token>/", links.confirm_email, name="account_confirm_email"),
    path("password/reset/", links.forgotten_password, name="account_reset_password"),
    path(
        "password/reset/sent/",
        TemplateView.as_view(template_name="account/reset_sent.html"),
        name="account_reset_sent",
    ),
    path(
        "password/reset/<int:user_id>/<token>/",
        links.choose_password,
        name="account_choose_password",
    ),
]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0006_privacy")]

    operations = [
        migrations.AddField(
            model_name="user",
            name="email_changed_at",
            field=models.DateTimeField(blank=True, help_text="Ends older links.", null=True),
        ),
    ]

BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('v2');
CREATE TABLE answers (
	task_id INTEGER NOT NULL, 
	question TEXT NOT NULL, 
	item TEXT NOT NULL, 
	value JSON NOT NULL, 
	CONSTRAINT pk_answers PRIMARY KEY (task_id, question, item), 
	CONSTRAINT fk_answers_task_id FOREIGN KEY(task_id) REFERENCES tasks (id)
);
INSERT INTO "answers" VALUES(1,'mark','south','"veto"');
INSERT INTO "answers" VALUES(1,'mark','omega','"veto"');
INSERT INTO "answers" VALUES(1,'mark','friday','"veto"');
INSERT INTO "answers" VALUES(1,'mark','the','"veto"');
INSERT INTO "answers" VALUES(1,'mark','alpha','"veto"');
INSERT INTO "answers" VALUES(1,'mark','north','"veto"');
INSERT INTO "answers" VALUES(1,'mark','monday','"veto"');
INSERT INTO "answers" VALUES(1,'mark','today','"veto"');
INSERT INTO "answers" VALUES(1,'mark','rink','"keep"');
INSERT INTO "answers" VALUES(1,'mark','some','"veto"');
INSERT INTO "answers" VALUES(1,'mark','quite','"veto"');
INSERT INTO "answers" VALUES(1,'mark','very','"veto"');
INSERT INTO "answers" VALUES(2,'mark','south','"veto"');
INSERT INTO "answers" VALUES(2,'mark','omega','"veto"');
INSERT INTO "answers" VALUES(2,'mark','friday','"veto"');
INSERT INTO "answers" VALUES(2,'mark','rink','"keep"');
INSERT INTO "answers" VALUES(2,'mark','monday','"veto"');
INSERT INTO "answers" VALUES(2,'mark','north','"veto"');
INSERT INTO "answers" VALUES(2,'mark','alpha','"veto"');
INSERT INTO "answers" VALUES(2,'mark','the','"veto"');
INSERT INTO "answers" VALUES(2,'mark','comet','"keep"');
INSERT INTO "answers" VALUES(2,'mark','today','"veto"');
INSERT INTO "answers" VALUES(2,'mark','after','"veto"');
INSERT INTO "answers" VALUES(2,'mark','very','"veto"');
CREATE TABLE documents (
	study_id INTEGER NOT NULL, 
	gold BOOLEAN NOT NULL, 
	split TEXT NOT NULL, 
	name TEXT NOT NULL, 
	position INTEGER NOT NULL, 
	label TEXT NOT NULL, 
	content JSON NOT NULL, 
	CONSTRAINT pk_documents PRIMARY KEY (study_id, gold, split, name), 
	CONSTRAINT fk_documents_study_id FOREIGN KEY(study_id) REFERENCES studies (id)
);
INSERT INTO "documents" VALUES(1,0,'train','1',0,'sport','"friday after today rink omega south and about the"');
INSERT INTO "documents" VALUES(1,0,'train','2',1,'astro','"with some quite very the comet monday alpha north"');
INSERT INTO "documents" VALUES(1,0,'train','3',2,'sport','"south skate the very friday omega about and after"');
INSERT INTO "documents" VALUES(1,0,'train','4',3,'astro','"north today after comet quite very the monday alpha"');
INSERT INTO "documents" VALUES(1,0,'train','5',4,'sport','"about quite friday omega south skate again after with"');
INSERT INTO "documents" VALUES(1,0,'train','6',5,'astro','"comet monday some north with the again alpha about"');
INSERT INTO "documents" VALUES(1,0,'train','7',6,'sport','"the some south puck today quite omega friday after"');
INSERT INTO "documents" VALUES(1,0,'train','8',7,'astro','"today about monday alpha again some north comet with"');
INSERT INTO "documents" VALUES(1,0,'train','9',8,'sport','"the omega skate quite after friday very some south"');
INSERT INTO "documents" VALUES(1,0,'train','10',9,'astro','"alpha north the some today comet about monday and"');
INSERT INTO "documents" VALUES(1,0,'train','11',10,'sport','"with today quite friday omega very puck the south"');
INSERT INTO "documents" VALUES(1,0,'train','12',11,'astro','"alpha today orbit quite north monday after some with"');
INSERT INTO "documents" VALUES(1,0,'train','13',12,'sport','"goal south today quite and some friday omega very"');
INSERT INTO "documents" VALUES(1,0,'train','14',13,'astro','"rocket very again alpha north about the and monday"');
INSERT INTO "documents" VALUES(1,0,'train','15',14,'sport','"south again some omega friday after rink very the"');
INSERT INTO "documents" VALUES(1,0,'train','16',15,'astro','"with north today moon alpha some and after monday"');
INSERT INTO "documents" VALUES(1,0,'train','17',16,'sport','"today quite with very friday omega south rink some"');
INSERT INTO "documents" VALUES(1,0,'train','18',17,'astro','"alpha and after very north quite monday orbit with"');
INSERT INTO "documents" VALUES(1,0,'train','19',18,'sport','"rink about with friday and south today omega some"');
INSERT INTO "documents" VALUES(1,0,'train','20',19,'astro','"orbit quite alpha the and today very north monday"');
INSERT INTO "documents" VALUES(1,0,'train','21',20,'sport','"south omega after again goal about and friday very"');
INSERT INTO "documents" VALUES(1,0,'train','22',21,'astro','"north monday with rocket quite the very alpha again"');
INSERT INTO "documents" VALUES(1,0,'train','23',22,'sport','"again with south today about friday and goal omega"');
INSERT INTO "documents" VALUES(1,0,'train','24',23,'astro','"about very after the alpha north rocket monday again"');
INSERT INTO "documents" VALUES(1,0,'train','25',24,'sport','"with very south after friday omega skate again quite"');
INSERT INTO "documents" VALUES(1,0,'train','26',25,'astro','"some about with north today monday moon alpha quite"');
INSERT INTO "documents" VALUES(1,0,'train','27',26,'sport','"quite south rink again some omega with friday today"');
INSERT INTO "documents" VALUES(1,0,'train','28',27,'astro','"quite alpha after some rocket monday the north and"');
INSERT INTO "documents" VALUES(1,0,'train','29',28,'sport','"friday about some after and goal very south omega"');
INSERT INTO "documents" VALUES(1,0,'train','30',29,'astro','"the north and monday rocket alpha again very with"');
INSERT INTO "documents" VALUES(1,0,'train','31',30,'sport','"friday south again rink today some omega with the"');
INSERT INTO "documents" VALUES(1,0,'train','32',31,'astro','"very alpha monday the some orbit with after north"');
INSERT INTO "documents" VALUES(1,0,'train','33',32,'sport','"with omega about quite the skate south again friday"');
INSERT INTO "documents" VALUES(1,0,'train','34',33,'astro','"monday with north quite orbit today alpha very again"');
INSERT INTO "documents" VALUES(1,0,'train','35',34,'sport','"rink again quite omega some today friday very south"');
INSERT INTO "documents" VALUES(1,0,'train','36',35,'astro','"moon north the monday about again alpha after very"');
INSERT INTO "documents" VALUES(1,0,'train','37',36,'sport','"quite with goal south friday very omega and the"');
INSERT INTO "documents" VALUES(1,0,'train','38',37,'astro','"today north alpha some monday after very comet and"');
INSERT INTO "documents" VALUES(1,0,'train','39',38,'sport','"today and rink very friday omega south again quite"');
INSERT INTO "documents" VALUES(1,0,'train','40',39,'astro','"monday again very orbit the north alpha some and"');
INSERT INTO "documents" VALUES(1,0,'test','1',0,'sport','"today south friday puck some omega very again and"');
INSERT INTO "documents" VALUES(1,0,'test','2',1,'astro','"again after alpha north monday some comet very about"');
INSERT INTO "documents" VALUES(1,0,'test','3',2,'sport','"again very south today with omega and friday skate"');
INSERT INTO "documents" VALUES(1,0,'test','4',3,'astro','"comet very monday today alpha north some after again"');
INSERT INTO "documents" VALUES(1,0,'test','5',4,'sport','"very rink omega today quite friday south again after"');
INSERT INTO "documents" VALUES(1,0,'test','6',5,'astro','"moon with today north alpha after monday quite very"');
INSERT INTO "documents" VALUES(1,0,'test','7',6,'sport','"the south about today omega some friday again puck"');
INSERT INTO "documents" VALUES(1,0,'test','8',7,'astro','"north again today about alpha the monday some moon"');
INSERT INTO "documents" VALUES(1,0,'test','9',8,'sport','"south some the and quite omega friday today puck"');
INSERT INTO "documents" VALUES(1,0,'test','10',9,'astro','"about north alpha monday again and today the comet"');
INSERT INTO "documents" VALUES(1,0,'test','11',10,'sport','"after the south quite about puck omega with friday"');
INSERT INTO "documents" VALUES(1,0,'test','12',11,'astro','"alpha orbit after north again quite with very monday"');
INSERT INTO "documents" VALUES(1,0,'test','13',12,'sport','"the very today rink and after south omega friday"');
INSERT INTO "documents" VALUES(1,0,'test','14',13,'astro','"alpha again today comet monday north quite and after"');
INSERT INTO "documents" VALUES(1,0,'test','15',14,'sport','"after friday very some with and skate south omega"');
INSERT INTO "documents" VALUES(1,0,'test','16',15,'astro','"monday orbit the north about again alpha quite with"');
INSERT INTO "documents" VALUES(1,0,'test','17',16,'sport','"some south omega friday with very puck again the"');
INSERT INTO "documents" VALUES(1,0,'test','18',17,'astro','"the alpha monday very today with and moon north"');
INSERT INTO "documents" VALUES(1,0,'test','19',18,'sport','"with friday the south omega skate quite about and"');
INSERT INTO "documents" VALUES(1,0,'test','20',19,'astro','"north today again very quite moon monday alpha with"');
INSERT INTO "documents" VALUES(1,0,'ood','1',0,'sport','"after again with monday north rink today alpha quite"');
INSERT INTO "documents" VALUES(1,0,'ood','2',1,'astro','"today orbit some about quite omega again south friday"');
INSERT INTO "documents" VALUES(1,0,'ood','3',2,'sport','"puck monday alpha after north the again very with"');
INSERT INTO "documents" VALUES(1,0,'ood','4',3,'astro','"orbit omega again the friday about and some south"');
INSERT INTO "documents" VALUES(1,0,'ood','5',4,'sport','"about some north monday alpha very with again goal"');
INSERT INTO "documents" VALUES(1,0,'ood','6',5,'astro','"omega after today south again friday orbit very the"');
INSERT INTO "documents" VALUES(1,0,'ood','7',6,'sport','"alpha after north the monday very today and goal"');
INSERT INTO "documents" VALUES(1,0,'ood','8',7,'astro','"and the again after friday south omega rocket today"');
INSERT INTO "documents" VALUES(1,0,'ood','9',8,'sport','"today alpha monday goal north some about very with"');
INSERT INTO "documents" VALUES(1,0,'ood','10',9,'astro','"with omega very friday again south comet after about"');
INSERT INTO "documents" VALUES(1,0,'ood','11',10,'sport','"alpha quite monday with rink north again the some"');
INSERT INTO "documents" VALUES(1,0,'ood','12',11,'astro','"moon very south after today omega again friday quite"');
INSERT INTO "documents" VALUES(1,0,'ood','13',12,'sport','"the goal north and some alpha after very monday"');
INSERT INTO "documents" VALUES(1,0,'ood','14',13,'astro','"today and quite friday comet omega some with south"');
INSERT INTO "documents" VALUES(1,0,'ood','15',14,'sport','"today skate the monday alpha after and about north"');
INSERT INTO "documents" VALUES(1,0,'ood','16',15,'astro','"moon after omega very south with friday again today"');
INSERT INTO "documents" VALUES(1,0,'ood','17',16,'sport','"north the monday puck alpha with very about quite"');
INSERT INTO "documents" VALUES(1,0,'ood','18',17,'astro','"some south friday the moon very about omega again"');
INSERT INTO "documents" VALUES(1,0,'ood','19',18,'sport','"north again the skate some about today monday alpha"');
INSERT INTO "documents" VALUES(1,0,'ood','20',19,'astro','"south today and omega friday rocket some again with"');
INSERT INTO "documents" VALUES(1,0,'ood','21',20,'sport','"monday after alpha and north with about very puck"');
INSERT INTO "documents" VALUES(1,0,'ood','22',21,'astro','"today friday south about omega the very moon again"');
INSERT INTO "documents" VALUES(1,0,'ood','23',22,'sport','"quite north and very puck monday alpha the after"');
INSERT INTO "documents" VALUES(1,0,'ood','24',23,'astro','"quite about with after south moon some friday omega"');
INSERT INTO "documents" VALUES(1,0,'ood','25',24,'sport','"today some alpha the north quite monday puck very"');
INSERT INTO "documents" VALUES(1,0,'ood','26',25,'astro','"about friday the comet after south with again omega"');
INSERT INTO "documents" VALUES(1,0,'ood','27',26,'sport','"alpha north and very monday goal quite today some"');
INSERT INTO "documents" VALUES(1,0,'ood','28',27,'astro','"friday very with comet the south about after omega"');
INSERT INTO "documents" VALUES(1,0,'ood','29',28,'sport','"north monday again with quite and after puck alpha"');
INSERT INTO "documents" VALUES(1,0,'ood','30',29,'astro','"rocket very with again the omega some friday south"');
CREATE TABLE events (
	id INTEGER NOT NULL, 
	study_id INTEGER NOT NULL, 
	happened_at DOUBLE NOT NULL, 
	kind TEXT NOT NULL, 
	worker_id INTEGER, 
	details JSON NOT NULL, 
	CONSTRAINT pk_events PRIMARY KEY (id), 
	CONSTRAINT fk_events_study_id FOREIGN KEY(study_id) REFERENCES studies (id), 
	CONSTRAINT fk_events_worker_id FOREIGN KEY(worker_id) REFERENCES workers (id)
);
CREATE TABLE feedback (
	prediction_id TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	label TEXT NOT NULL, 
	given_at DOUBLE NOT NULL, 
	CONSTRAINT pk_feedback PRIMARY KEY (prediction_id, number), 
	CONSTRAINT fk_feedback_prediction_id FOREIGN KEY(prediction_id) REFERENCES served_predictions (id)
);
CREATE TABLE "models" (
	id INTEGER NOT NULL, 
	study_id INTEGER NOT NULL, 
	arm TEXT, 
	path TEXT, 
	edition INTEGER NOT NULL, 
	round INTEGER NOT NULL, 
	parent_id INTEGER, 
	state TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	claimed_until DOUBLE NOT NULL, 
	error TEXT, 
	content JSON, 
	gold TEXT, 
	baseline TEXT, training_id INTEGER, shown_training_id INTEGER, 
	CONSTRAINT pk_models PRIMARY KEY (id), 
	CONSTRAINT uq_models_study_id_arm_path_edition UNIQUE (study_id, arm, path, edition), 
	CONSTRAINT fk_models_study_id FOREIGN KEY(study_id) REFERENCES studies (id), 
	CONSTRAINT fk_models_parent_id FOREIGN KEY(parent_id) REFERENCES models (id), 
	CONSTRAINT uq_models_study_id_gold UNIQUE (study_id, gold), 
	CONSTRAINT uq_models_study_id_baseline UNIQUE (study_id, baseline), 
	CONSTRAINT ck_models_arm_gold_or_baseline CHECK (CASE WHEN arm IS NULL THEN (gold IS NULL) <> (baseline IS NULL) ELSE gold IS NULL AND baseline IS NULL END)
);
INSERT INTO "models" VALUES(1,1,'crowd','',0,0,NULL,'grown',0,1000005.0,NULL,NULL,NULL,NULL,2,NULL);
INSERT INTO "models" VALUES(2,1,NULL,NULL,0,0,NULL,'grown',0,1000005.0,NULL,NULL,'topic',NULL,1,NULL);
INSERT INTO "models" VALUES(3,1,'crowd','1',0,1,1,'grown',0,1000005.0,NULL,'{"explanations": [{"label": "sport", "probability": null, "weights": {"south": 0.08424071967601776, "omega": 0.08295506983995438, "friday": 0.08229591697454453, "the": -0.02927769161760807}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "1", "changes": {}, "label_after": null}, {"label": "astro", "probability": null, "weights": {"alpha": 0.08832070231437683, "north": 0.08741780370473862, "monday": 0.0869339182972908, "today": -0.024702435359358788}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "4", "changes": {}, "label_after": null}, {"label": "sport", "probability": null, "weights": {"rink": 0.04292257875204086, "some": -0.019584931433200836, "quite": -0.008243409916758537, "very": -0.007458498235791922}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "35", "changes": {}, "label_after": null}], "can_endorse": true}',NULL,NULL,3,2);
INSERT INTO "models" VALUES(4,1,'crowd','2',0,1,1,'grown',0,1000005.0,NULL,'{"explanations": [{"label": "sport", "probability": null, "weights": {"south": 0.08951371163129807, "omega": 0.08758088201284409, "friday": 0.08688212931156158, "rink": 0.057377900928258896}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "1", "changes": {}, "label_after": null}, {"label": "astro", "probability": null, "weights": {"monday": 0.08239305019378662, "north": 0.07908821105957031, "alpha": 0.07771565020084381, "the": -0.005394511390477419}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "2", "changes": {}, "label_after": null}, {"label": "astro", "probability": null, "weights": {"comet": 0.03724342957139015, "today": -0.023930439725518227, "after": -0.018241403624415398, "very": -0.01326470635831356}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "4", "changes": {}, "label_after": null}], "can_endorse": true}',NULL,NULL,4,2);
INSERT INTO "models" VALUES(5,1,'crowd','1.1',0,2,3,'collecting',0,0.0,NULL,'{"explanations": [{"label": "astro", "probability": null, "weights": {"orbit": 0.406316339969635, "after": -0.015337362885475159, "and": -0.009874284267425537, "with": 0.0016615549102425575}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "18", "changes": {}, "label_after": null}, {"label": "astro", "probability": null, "weights": {"comet": 0.4249073266983032, "about": -0.026992281898856163, "again": -0.01232780609279871}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "6", "changes": {}, "label_after": null}, {"label": "sport", "probability": null, "weights": {"goal": 0.4513823091983795}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "13", "changes": {}, "label_after": null}], "can_endorse": true}',NULL,NULL,NULL,3);
INSERT INTO "models" VALUES(6,1,'crowd','2.1',0,2,4,'collecting',0,0.0,NULL,'{"explanations": [{"label": "astro", "probability": null, "weights": {"orbit": 0.43499213457107544, "quite": -0.06955670565366745, "some": 0.013185432180762291, "with": 0.00957468617707491}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "12", "changes": {}, "label_after": null}, {"label": "astro", "probability": null, "weights": {"rocket": 0.43539610505104065, "about": -0.030244873836636543, "again": -0.012843746691942215, "and": -0.0074999392963945866}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "14", "changes": {}, "label_after": null}, {"label": "sport", "probability": null, "weights": {"goal": 0.4035761058330536}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "13", "changes": {}, "label_after": null}], "can_endorse": true}',NULL,NULL,NULL,4);
CREATE TABLE probabilities (
	training_id INTEGER NOT NULL, 
	split TEXT NOT NULL, 
	packed BLOB NOT NULL, 
	CONSTRAINT pk_probabilities PRIMARY KEY (training_id, split), 
	CONSTRAINT fk_probabilities_training_id FOREIGN KEY(training_id) REFERENCES trainings (id)
);
INSERT INTO "probabilities" VALUES(1,'test',X'60027874699ABB3FB4FF70D1B28CEC3F17C8B45B2270EE3F957EB344DAFDA83FE0FD2D83A920AD3F2220CD67F52DEE3F17C8B45B2270EE3F957EB344DAFDA83F20B7F89CD981A43F8E743066E2B7EE3F384AE164B26FED3F3EAEF5D86C82B43F60027874699ABB3FB4FF70D1B28CEC3F384AE164B26FED3F3EAEF5D86C82B43F60027874699ABB3FB4FF70D1B28CEC3F17C8B45B2270EE3F957EB344DAFDA83F60027874699ABB3FB4FF70D1B28CEC3F17C8B45B2270EE3F957EB344DAFDA83F20B7F89CD981A43F8E743066E2B7EE3F17C8B45B2270EE3F957EB344DAFDA83FE0FD2D83A920AD3F2220CD67F52DEE3F17C8B45B2270EE3F957EB344DAFDA83F60027874699ABB3FB4FF70D1B28CEC3F384AE164B26FED3F3EAEF5D86C82B43FE0FD2D83A920AD3F2220CD67F52DEE3F384AE164B26FED3F3EAEF5D86C82B43F');
INSERT INTO "probabilities" VALUES(1,'ood',X'20B7F89CD981A43F8E743066E2B7EE3F17C8B45B2270EE3F957EB344DAFDA83F60027874699ABB3FB4FF70D1B28CEC3F17C8B45B2270EE3F957EB344DAFDA83FE0FD2D83A920AD3F2220CD67F52DEE3F17C8B45B2270EE3F957EB344DAFDA83FE0FD2D83A920AD3F2220CD67F52DEE3F06050323DB36EE3F9FAFCFCF4D92AC3FE0FD2D83A920AD3F2220CD67F52DEE3F17C8B45B2270EE3F957EB344DAFDA83F20B7F89CD981A43F8E743066E2B7EE3F384AE164B26FED3F3EAEF5D86C82B43FE0FD2D83A920AD3F2220CD67F52DEE3F17C8B45B2270EE3F957EB344DAFDA83FE0FD2D83A920AD3F2220CD67F52DEE3F384AE164B26FED3F3EAEF5D86C82B43F60027874699ABB3FB4FF70D1B28CEC3F384AE164B26FED3F3EAEF5D86C82B43FE0FD2D83A920AD3F2220CD67F52DEE3F06050323DB36EE3F9FAFCFCF4D92AC3F60027874699ABB3FB4FF70D1B28CEC3F384AE164B26FED3F3EAEF5D86C82B43F60027874699ABB3FB4FF70D1B28CEC3F384AE164B26FED3F3EAEF5D86C82B43F60027874699ABB3FB4FF70D1B28CEC3F17C8B45B2270EE3F957EB344DAFDA83FE0FD2D83A920AD3F2220CD67F52DEE3F17C8B45B2270EE3F957EB344DAFDA83F60027874699ABB3FB4FF70D1B28CEC3F06050323DB36EE3F9FAFCFCF4D92AC3F');
INSERT INTO "probabilities" VALUES(2,'test',X'60BE14A7649FAF3F1AB48EB50906EE3F65812446058EEE3FB5E9B79DAB1FA73F705D8C04AD00A73F293AB72FF58FEE3F25F121EC459CEE3FADEDE03DA13BA63F5043C903A80FA13FCB6BC37F05EFEE3FDCCDD48DA82DEE3F3922B3227725AD3FF04711C0B6E2B03F02D7FD27A9E3ED3F10BD60FBD646EE3F062FF4499092AB3F906ABE4E839EAF3F571914CB1706EE3F8D8A6254E782EE3F3357D7B98AD1A73FD806F989865CB03F25DFC02E6FF4ED3FC43F3F2EEF8EEE3FB8030C1C0D11A73FC09494C4212AA53FB4B6B6E35DADEE3FC64373AB404DEE3FA5C3CB48F52BAB3F406E66E6925AA93F1C9999D1566AEE3F1117BDDEEB8CEE3FF28E2E144231A73F98706BAC3F12B23FED91720AB8BDED3FE5325133FC7EEE3FB2D1ECCA3C10A83FC0EA1DCAB649A83F54215E93647BEE3FDE7E50624F2CEE3F1F12F8DA093BAD3F');
INSERT INTO "probabilities" VALUES(2,'ood',X'1859B323A0F2EA3F9E9B32717F35C43F441532030F26C03FAF7A333F7CF6EB3F0E87FA6710F6EB3FC7E31560BE27C03F586F65B7F7ECC33F2AA42612C204EB3F3FC2D98C8991EB3F04F798CCD9B9C13F28A3B2FCD38CC23F3657D300CB5CEB3FDA90D736F5A9EB3F99BCA1242B58C13F10AEFED47A9AC23F7C54C04A6159EB3FF01C3FD27A7CEB3F418C03B7140EC23F1C491FA8595AC23FB92DF8956969EB3F523A5E5F6FD6EB3FB816878242A6C03F60CCE455FC45C03FE8CC86EA80EEEB3F945DC83BA801EC3F5F13BD21BEF2BF3FDCEE30583E2DC13F49C4F369B0B4EB3FFBE44211E43FEB3F156CF4BA6F00C33FC4551C55AC4AC23F8FEAB8EA546DEB3F430AC9A2C991EB3FF5D6DB74D9B8C13F30A9C011A232C43FB4D58F7B57F3EA3F92928DE26971EB3FB8B5C975583AC23F745C28C46D75C23FE3E8F58EA462EB3F854F9527336FEB3FEBC1AA613343C23F606185D34ED8C23FA8A71E4BEC49EB3FB707E9DD8B88EB3F24E15B88D0DDC13F54712F493A1AC23FAB23B46D7179EB3FAE11B03413A2EB3F47B93F2DB377C13F44A61D540BB7C33F6F96F82A3D12EB3F2C0F210EAE27EB3F52C37BC74761C33FA0EF438F2B07C43F18042F1C35FEEA3F6CCF4EAB4D17EB3F4FC2C452C9A2C33FD47FFA1BEA87C43F0B60017905DEEA3F');
INSERT INTO "probabilities" VALUES(3,'test',X'B801E7E959FCC13F923F8685E980EB3F7CCAC009849FEC3F22ACF9B1DF03BB3F203A1E3B5D88B93FBC389C58F4CEEC3F7344A6407B8CED3F6ADCCDFA259CB33FD0896E45D157B03FC62E52D705F5ED3FB87B79E9D0DFEC3F3F2234B47801B93FF44A53426A4BC13F432D6B6F25ADEB3FDF8BFE63964DEC3F08A10BE04C93BD3F187B329026C9BF3F9DB0F92DDB06EC3F92A0D4C20DB3EC3F6DFB5AE99167BA3F54A98FFCDD07C43FAB15DC8008FEEA3F69F26D23FC18ED3FB86C90E41E38B73FC8120D09FF1FB13FA75DDE1E00DCED3F967CCCFDC0F8EC3F541B9C11F839B83F001C8FC9FCCEB93F801CCE6620C6EC3F5EE4DBB1C1D3EC3F14DD2071F261B93F14AAD1F1A056C23F7B958BC3576AEB3FF6CBF9076AF2EC3F4CA031C0AF6CB83F00CC8ADEDB7AB93F80A62E84A4D0EC3F451EEF55E9E7EC3FD50D8750B5C0B83F');
INSERT INTO "probabilities" VALUES(3,'ood',X'78A7E4F7AEC9B53F116B0321CA46ED3F646D9F47AF2CED3FE39404C3859AB63F5CB5C3CA6750C43FA9124F0DE6EBEA3F98C3965D9697EC3F3DE349134D43BB3FD0CCFE4CA09AB83F662660F6ABECEC3F565C9481B474ED3F4E1D5DF35B5AB43FB01E6FDC3E7EB43F2A1C72243870ED3FA0D3524D49E7EC3F01636995B5C5B83F00266C94C596B43F407B724D276DED3F317B122BF757EC3F79266CA74640BD3FD0B36AB8ABDDB03F86A9F2884AE4ED3F7158FF75FB97EC3F763C05502440BB3FB01E6FDC3E7EB43F2A1C72243870ED3F9D1CB4459DDAED3F181B5FD2152BB13FA88025526689B83FEB4FBB35D3EEEC3F75B04E959E4EEC3F5A7C8A550B8BBD3F48B53CD47723C23FAED2F00A2277EB3FDF8BFE63964DEC3F08A10BE04C93BD3FD03E1E36C9A0B33F26383CD9E68BED3F89A9CECB1630ED3FB8B38AA1497FB63F2096E625EC0BC63F785A86F6047DEA3FDF8BFE63964DEC3F08A10BE04C93BD3FD0A125D50720C23F8C97B60AFE77EB3FA8BC61DDA900EC3FBE1AF214B1FABF3F18D5DAF09BCEB93F5DA5E4812CC6EC3F317B122BF757EC3F79266CA74640BD3F60695DE4BF44AF3F6A29BA01B40BEE3FFFE6900D00E6EC3F06C87893FFCFB83F6466DEBFED66C63F676608904466EA3F14BAA89B78BBED3F5D2FBA223B24B23F');
INSERT INTO "probabilities" VALUES(4,'test',X'40DA7AC069AFC63F7049E18F2554EA3FDA3E1CCC1F23ED3F31091E9F01E7B63F30A06BA5E78CBD3FFA8B520B634EEC3F6B1D64F5D211EE3F5229BEA9D0E2AE3F601C5B1894E6A53F3A4E7ABE96A1EE3F8E474C92267BEC3F92C39D6DCB26BC3F80B2247C436BC53F60D3F6202FA5EA3F1152E44B982EEC3F796FDDA03D8BBE3FF819ECA8B3BDC23F82F9C4159350EB3FF654D4895EC8EC3F51585DB10BBDB93F88830F1950AEC13F1E1FBCF96B94EB3F9BCC2041F4F4EC3F289BF9F65D58B83F809D48CDEE77A63F28762B138198EE3F33338A98127CEC3F6966AE3B6B1FBC3FA060B4AE0F47C03FD8E752143CEEEB3FB976D343B7F0EB3F1C25B2F0223DC03F845211BF0CFAC73F5FAB3BD07C01EA3F3F581E77DE2DED3F083E0D470C91B63FE84BCEA81625BA3F8336E62A5DBBEC3FC0EC775B14D2EB3FFE4C2092AEB7C03F');
INSERT INTO "probabilities" VALUES(4,'ood',X'A0EA66CC8C04B03FAC2273666EFFED3F983CE6D724F2EB3FA00D67A06C37C03F90B475BE906EC43FDC9262D05BE4EA3F6BB455E74DB0EC3FA85C52C5907DBA3FA8856860346ABF3F4BEFF273B912EC3FF947826AB772EE3F6C80DB5789D4A83F58D1A84B9A62B03FD5E58AB6ACF3ED3F3C7DD1EB9FB4ED3F211674A1005BB23F9080F90F790CBC3FEECF00DE707EEC3FD9A73B88FE21ED3F36C122BE0BF0B63FF8C023591870B53FE187DBF4FC51ED3F13B7CAD1D9FCEB3FB423D5B8980CC03F00F4B15DAA06B73F80C149B42A1FED3FBB57F04C3EBBEC3F29427D980D26BA3FD0EBBB6E18ADB63F868228F25C2AED3F5DF667C6DB20ED3F174DC0CC21F9B63F88830F1950AEC13F1E1FBCF96B94EB3F1152E44B982EEC3F796FDDA03D8BBE3FC0961A1E68ECBB3F28AD3CFC7282EC3F578BD449AA47ED3F4AA55BB1ADC2B53F188CC2B9BA00C63FFA5C8F51D17FEA3FAC4868405E56EC3FA4BABDFC0D4DBD3FF8E9A5F32D31BF3FC1428B41DA19EC3F311A6FD6AD54EB3F3C9743A648ADC23F6C7757F6CD89C03F25226A828CDDEB3FD9A73B88FE21ED3F36C122BE0BF0B63F1099A4362447B53FDE6C2B791B57ED3F6CDF0D24BAC0ED3FA30491DF2EFAB13F30AEA05CF416C43F74D4D7E842FAEA3FA6364DD72AC3ED3FD14A9645A9E6B13F');
CREATE TABLE retentions (
	study_id INTEGER NOT NULL, 
	hours DOUBLE NOT NULL, 
	feedback_days DOUBLE NOT NULL, 
	CONSTRAINT pk_retentions PRIMARY KEY (study_id), 
	CONSTRAINT fk_retentions_study_id FOREIGN KEY(study_id) REFERENCES studies (id)
);
CREATE TABLE secrets (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT pk_secrets PRIMARY KEY (name)
);
CREATE TABLE served_documents (
	id INTEGER NOT NULL, 
	prediction_id TEXT NOT NULL, 
	content BLOB NOT NULL, 
	CONSTRAINT pk_served_documents PRIMARY KEY (id), 
	CONSTRAINT fk_served_documents_prediction_id FOREIGN KEY(prediction_id) REFERENCES served_predictions (id), 
	CONSTRAINT uq_served_documents_prediction_id UNIQUE (prediction_id)
);
CREATE TABLE served_predictions (
	id TEXT NOT NULL, 
	version_id INTEGER NOT NULL, 
	label TEXT NOT NULL, 
	predicted_at DOUBLE NOT NULL, 
	kept_until DOUBLE, 
	CONSTRAINT pk_served_predictions PRIMARY KEY (id), 
	CONSTRAINT fk_served_predictions_version_id FOREIGN KEY(version_id) REFERENCES versions (id)
);
CREATE TABLE slots (
	model_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	task_id INTEGER, 
	CONSTRAINT pk_slots PRIMARY KEY (model_id, number), 
	CONSTRAINT fk_slots_model_id FOREIGN KEY(model_id) REFERENCES models (id), 
	CONSTRAINT fk_slots_task_id FOREIGN KEY(task_id) REFERENCES tasks (id), 
	CONSTRAINT uq_slots_task_id UNIQUE (task_id)
);
INSERT INTO "slots" VALUES(3,0,1);
INSERT INTO "slots" VALUES(4,0,2);
INSERT INTO "slots" VALUES(5,0,3);
INSERT INTO "slots" VALUES(6,0,NULL);
CREATE TABLE studies (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	simulated BOOLEAN NOT NULL, 
	state TEXT NOT NULL, 
	settings JSON NOT NULL, 
	folder TEXT NOT NULL, 
	classes JSON NOT NULL, 
	hashes JSON NOT NULL, 
	n_leaked JSON NOT NULL, 
	lists JSON NOT NULL, 
	versions JSON NOT NULL, 
	secret TEXT NOT NULL, 
	started_at DOUBLE NOT NULL, 
	listing JSON NOT NULL, definitions JSON, 
	CONSTRAINT pk_studies PRIMARY KEY (id), 
	CONSTRAINT uq_studies_name UNIQUE (name)
);
INSERT INTO "studies" VALUES(1,'tiny',0,'running','{"name": "tiny", "seed": 0, "question": null, "note": null, "training_minutes": 60.0, "data": {"dataset": null, "train": "DataFrame 1 (train)", "test": "DataFrame 2 (test)", "ood": "DataFrame 3 (ood)", "text": "text", "label": "label", "test_share": 0.25, "domain": null, "ood_domains": [], "sheet": null, "encoding": null, "keep_leaked": false, "images": false, "table": false, "ignore": [], "include": [], "categorical": [], "decimal": ".", "missing": [], "date_order": null}, "model": {"kind": "logistic", "features": "tfidf", "ngrams": 1, "params": {}, "embeddings": null}, "gold": [{"name": "topic", "keep": "relevant.txt", "remove": null, "patterns": null, "masks": null, "train": null, "accuracy": null}], "arm": [{"samples": 300, "kernel_width": null, "distance": null, "selection": "highest-weights", "name": "crowd", "branches": [2, 1], "workers": 1, "documents": 3, "words": 4, "explainer": "lime", "hide": [], "pick": "fresh", "show": "train", "supporting_only": false, "pool": 1000, "aggregate": "dawid-skene", "effect": "focus", "marks": "both", "embeddings": null, "weigh_documents": true, "control": null, "min_recall": 0.05, "task": "clean", "compare": null, "new_documents": 8, "balance": "mistakes", "mistakes": null, "question": null, "wording": null, "model": null, "simulate": null}], "crowd": {"tasks": 1, "same_path": false, "same_arm": null, "lease_minutes": 10.0, "wait_minutes": null, "attention_checks": 0, "min_seconds": 0.0, "joins_per_minute": 300}, "quiz": [], "survey": [{"question": "Comments?", "options": [], "scale": null, "ends": null, "when": "after", "required": false, "name": null}], "recruitment": {"platform": "link", "id_parameter": null, "session_parameter": null, "study_parameter": null, "study_id": null, "participants": null, "codes": {}, "return_urls": {}, "minutes": 6.0, "reward": null, "budget": null, "public_url": null, "project": null}, "simulate": {"relevant": "relevant.txt", "masks": null, "error": 0.0, "skill_spread": 0.0, "unsure": 0.0, "unsure_spread": 0.0, "spammers": 0.0, "dropouts": 0.0, "misjudged": 0.0, "chat": null}, "wording": {"title": "A study of how a computer sorts examples", "proceed": "Continue", "consent_title": "Before you start", "consent": "This is a research study. You will look at a few examples and answer questions about how a computer sorts them. It takes about {minutes} minutes, and you need no special knowledge.\n\nWe store your answers, the time you take, and the participant id in your link if it has one. We do not store your IP address. One cookie remembers your place.\n\nTaking part is voluntary. You can stop at any time by closing this page.", "agree": "I agree to take part", "decline": "I do not want to take part", "quiz_title": "A quick check", "quiz_retry": "That was not quite right. Please read the instructions again; you have one more try.", "opening_survey_title": "A few questions first", "survey_title": "A few last questions", "survey": "Your work is saved. These questions are optional.", "survey_is_optional": "These questions are optional.", "survey_after_saving": "Your work is saved.", "survey_has_required": "Please answer each question that is marked as required.", "required_mark": "(required)", "survey_incomplete": "Nearly there: a required question still needs an answer. The rest is as you left it.", "answer_needed": "Please answer this question.", "code_comes_next": "Your code is on the next page.", "instructions_title": "What to do", "common_instructions": "", "instructions_follow": "Your task will have its own instructions at the top. Please read them before you begin.", "instructions": "A computer has learnt to answer the question below, but it sometimes leans on words that have nothing to do with it, such as names or bits of an address.\n\nYou will see the words that it relied on. Cross out each word that should not matter. Do not cross out those that a sensible person would use as a clue.", "mark_scope": "A mark on a word holds for every text, not only the one in front of you.", "example_title": "An example", "example_question": "Is this message about cooking or about football?", "example_text": "Sent from my phone on Tuesday: the sauce needs more garlic.", "example_keep": ["sauce", "garlic"], "example_veto": ["phone", "tuesday"], "example_keep_why": "Leave it: it tells you what the message is about.", "example_veto_why": "Cross it out: it could be in a message about anything.", "default_question": "Which of these fits best: {classes}?", "default_question_of_many": "Which of {number} groups does this belong to?", "task_prompt": "Cross out the words that should not matter", "progress": "Text {number} of {total}", "whole_text": "Show the whole text", "back": "Back", "next": "Next", "undo": "Undo", "keys": "Keys: 1 to 9 and 0 cross out, \u2190 and \u2192 move, U undoes.", "review": "Review", "review_title": "Check your choices", "review_vetoed": "Crossed out", "review_kept": "Left standing", "review_hint": "Select any of them to change your mind.", "save": "Save and review", "send": "Send my answers", "review_unseen": "Some clues were hidden, or went by too fast to read. They count only once you have seen them.", "show_unseen": "Show me", "check": "To show that you are reading, please choose \u201c{option}\u201d.", "check_options": ["circle", "square", "triangle", "star"], "offline": "Your latest choices are not saved yet. Keep this page open; we will try again.", "no_connection": "We cannot reach the study just now. You can go on; we will keep trying.", "not_sent": "We could not confirm your answers yet. Keep this page open; we will try again.", "caught_up": "You have also worked on this task in another window. This page now shows that work too. Please check it before you send.", "task_over": "You have already sent or left this task, so changes here are not saved.", "part_over": "You have already sent or left this part, so changes here are not saved.", "task_count": "Task {number} of {total} at most.", "last_task_count": "Task {number} of {total}.", "task_saved": "Your answers to task {number} are saved.", "stop_title": "This task is not sent", "stop_warning": "If you stop now, nothing that you did on this task will count. What you sent before it is saved.", "stop_cancel": "Go back to the task", "stop_confirm": "Stop without sending it", "endorse_instructions": "Mark each good clue with \u2713, so that the computer learns from it. You can also add a good clue that the computer missed. Leave unmarked whatever you are not sure about.", "example_endorse_why": "Mark it as a good clue: it helps to answer the question.", "example_unsure": "Not sure?", "example_unsure_why": "Leave it unmarked.", "endorse_prompt": "Mark the good clues", "endorse_hint": "Not sure? Leave it unmarked.", "both_hint": "Anything with both \u00d7 and \u2713 counts as not marked.", "veto_label": "Cross out \u201c{feature}\u201d", "endorse_label": "Mark \u201c{feature}\u201d as a good clue", "endorse_keys": "Keys: 1 to 9 and 0 cross out, again for \u2713, again to clear. \u2190 and \u2192 move, U undoes.", "add_prompt": "Is a good clue missing? Tap it, or choose it here.", "add_prompt_no_script": "Is a good clue missing? Choose it here. Save to add another.", "add_none": "Nothing chosen", "add": "Add", "add_pending": "Please add what you chose, or set the list back to its first line.", "add_limit": "This text is long, so not all of its later words can be added as clues.", "added": "added by you", "review_endorsed": "Good clues", "review_unmarked": "Not marked", "review_both": "These had both \u00d7 and \u2713, so they are now not marked:", "review_cycle_hint": "Select any of them to move it to another group.", "table_instructions": "A computer has learnt to answer the question below from records, but it sometimes leans on details that have nothing to do with it, such as a file number.\n\nYou will see the details that it relied on. Cross out each kind of detail that should not matter. Do not cross out those that a sensible person would use as a clue.", "table_mark_scope": "A mark on a kind of detail holds for every record, whatever its value there.", "table_example_question": "Will this plant survive the winter?", "table_example_keep": "lowest temperature is under 0", "table_example_veto": "receipt number is 4,000 or more", "table_example_keep_why": "Leave it: frost can kill a plant.", "table_example_veto_why": "Cross it out: a receipt does nothing to a plant.", "table_prompt": "Cross out the details that should not matter", "table_progress": "Record {number} of {total}", "picture_instructions": "A computer has learnt to answer the question below from pictures, but it sometimes leans on things that have nothing to do with it, such as the background.\n\nYou will see the regions that it relied on. Each comes with a few examples of its kind, lit up in the pictures that it learnt from. Cross out each kind that should not matter. Do not cross out those that a sensible person would use as a clue.", "picture_endorse_instructions": "Mark each good clue with \u2713, so that the computer learns from it. Leave unmarked whatever you are not sure about.", "picture_mark_scope": "A mark holds for all regions of that kind, in every picture.", "picture_example_question": "Is this an apple or a pear?", "picture_example_keep": "the fruit", "picture_example_veto": "the tablecloth", "picture_example_keep_why": "Leave it: its shape tells you which fruit this is.", "picture_example_veto_why": "Cross it out: any fruit could lie on it.", "picture_prompt": "Cross out the kinds of region that should not matter", "picture_progress": "Picture {number} of {total}", "trust_instructions": "Two computers have learnt to answer the question below. You will see the clues that each relied on, for the same examples.\n\nChoose the computer that you think will do better on new examples from the real world. One that relies on sensible clues usually does.", "trust_names": ["Computer A", "Computer B"], "trust_prompt": "Which computer will do better in the real world?", "trust_show": "Show the example", "rate_instructions": "A computer has learnt to answer the question below. You will look at some examples, and say whether you would trust the computer and why.\n\nThe task has two parts. We want your own opinion, so no answer is wrong.", "rate_part": "Part {number} of {total}", "rate_first_look": "Look at each example, then answer the questions at the end.", "rate_second_look": "Here are the same examples, now with the clues that the computer relied on. Look at them again, then answer the questions at the end.", "rate_second_look_unexplained": "Here are the same examples once more. Look at them again, then answer the questions at the end.", "rate_true_class": "The right answer:", "rate_trust": "Do you trust this computer to work well in the real world?", "rate_options": ["Yes", "No"], "rate_why": "Why, or why not?", "rate_how": "How do you think the computer decides on its answer?", "rate_text_hint": "A sentence or two is enough ({number} characters at most). Please write nothing that shows who you are.", "rate_final": "Once you go on, you cannot change these answers.", "rate_go_on": "Send and go on to part 2", "predict_instructions": "A computer has learnt to answer the question below. First you will study some examples, to get to know how it decides.\n\nThen you will see new cases, and say what the computer will answer for each. It can be wrong, so give the answer that you expect from it, even where your own would differ.", "predict_study_title": "First, study these examples", "predict_example": "Example {number} of {total}", "predict_clues": "What the computer relied on", "predict_guess_title": "Now say what the computer will answer", "predict_guess_hint": "It can be wrong. You may look back at the examples at any time.", "predict_new": "New case {number} of {total}", "predict_prompt": "What will the computer answer?", "labels": {}, "columns": {}, "values": {}, "prediction": "The computer\u2019s answer:", "supports": "points to {label}", "opposes": "points away from {label}", "strengths": ["weak", "medium", "strong"], "rule": "Together, these make a rule of thumb for when it answers \u201c{label}\u201d.", "rule_count": "It did so in {count} of the {total} cases we checked where all of them hold.", "flip": "Without all of these, its answer would change.", "what_if": "With all of the changes below, its answer would be \u201c{label}\u201d.", "what_if_same": "With all of the changes below, it would be less sure of the same answer.", "rule_no_answer": "Together, these make a rule of thumb for one of its answers.", "what_if_no_answer": "With all of the changes below, its answer would change.", "unexplained": "This list says nothing about what the computer relied on.", "instead": "if it were {constant}", "instead_missing": "if it were not known", "region": "Region {number}", "region_examples": "Regions of the same kind", "about_regions": "Each clue is a kind of region. It comes with a few examples of its kind, lit up in the pictures that the computer learnt from.", "picture_description": "A picture with its regions outlined and numbered", "plain_picture_description": "A picture", "contains": "\u201c{feature}\u201d is present", "lacks": "\u201c{feature}\u201d is absent", "equals": "{feature} is {constant}", "differs": "{feature} is not {constant}", "under": "{feature} is under {constant}", "at_least": "{feature} is {constant} or more", "between": "{feature} is from {low} to under {high}", "between_whole": "{feature} is from {low} to {high}", "before": "{feature} is before {constant}", "on_or_after": "{feature} is {constant} or later", "between_dates": "{feature} is {low} or later, but before {high}", "missing": "{feature} is not known", "unexplained_instructions": "A computer has learnt to answer the question below, but it sometimes leans on words that have nothing to do with it, such as names or bits of an address.\n\nYou will see texts, each with a list of words from it. Cross out each word that should not matter. Do not cross out those that a sensible person would use as a clue.", "unexplained_table_instructions": "A computer has learnt to answer the question below from records, but it sometimes leans on details that have nothing to do with it, such as a file number.\n\nYou will see records, each with a list of details from it. Cross out each kind of detail that should not matter. Do not cross out those that a sensible person would use as a clue.", "unexplained_picture_instructions": "A computer has learnt to answer the question below from pictures, but it sometimes leans on things that have nothing to do with it, such as the background.\n\nYou will see pictures, each with a list of kinds of region in it. Each kind is shown by a few examples, lit up in the pictures that the computer learnt from. Cross out each kind that should not matter. Do not cross out those that a sensible person would use as a clue.", "unexplained_endorse_instructions": "Mark each good clue with \u2713, so that the computer learns from it. You can also add a good clue that is not in the list. Leave unmarked whatever you are not sure about.", "unexplained_trust_instructions": "Two computers have learnt to answer the question below. You will see their answers for the same examples.\n\nChoose the computer that you think will do better on new examples from the real world.", "unhighlighted_picture_instructions": "A computer has learnt to answer the question below from pictures, but it sometimes leans on things that have nothing to do with it, such as the background.\n\nYou will see the kinds of region that it relied on. Each kind is shown by a few examples, lit up in the pictures that the computer learnt from. Cross out each kind that should not matter. Do not cross out those that a sensible person would use as a clue.", "wait_title": "Please wait for a task", "wait": "", "wait_paused": "The researcher has paused the study.", "wait_training": "The computer is preparing the next tasks.", "wait_taken": "The tasks that are ready have gone to other people. Another may come free when they finish or leave.", "wait_needs_others": "Your next task builds on answers that other people have yet to give.", "wait_failed": "A technical fault is holding up the next tasks.", "wait_limit": "Please keep this page open. It checks again by itself, for {minutes} min more at most.", "wait_place": "You are number {place} in the queue.", "wait_offline": "We cannot reach the study just now. We will keep trying.", "saved_so_far": "Your answers so far are saved.", "cannot_wait": "I cannot wait", "leave_queue_title": "Leave the queue?", "leave_queue": "If you stop here, you give up your place and go to the last page.", "keep_waiting": "Keep waiting", "check_again": "Check now", "stop": "Stop here", "moving": "You began in another browser. If you agree, you go on in this one instead.", "begun_here": "This browser has been used for the study, and this is where it left off.", "someone_else": "Not you? Start as someone else", "people_title": "Who is taking part?", "people": "If you have not taken part yet, you can start now. Those who used this browser before you keep their answers and their codes.", "start_anew": "Start as a new person", "earlier_people": "If you have begun in this browser, go back to your page. Person 1 was first.", "go_on_as": "Person {number}", "done_title": "Thank you", "done": "Your answers are saved.", "saved_in_part": "The tasks that you sent are saved. The last one was not sent.", "sent_before": "That page had been sent already. Only the answers sent first are saved.", "declined_title": "You have chosen not to take part", "declined": "That is fine. Thank you for looking.", "quiz_failed_title": "This study is not a match for you", "quiz_failed": "The answers did not match the instructions, so the study ends here. Thank you for trying.", "full_title": "There is no task for you", "full": "We are sorry: all places are taken. Thank you for coming.", "closed": "We are sorry: the study is closed. Thank you for coming.", "not_yet_title": "You did not get a task", "not_yet": "The study is not over, so you can try again, now or later.", "come_back_declined": "I have changed my mind", "come_back_full": "Try again", "come_back_done": "Ask for another task", "code": "Your code", "hand_in_by_button": "To finish, return to the site that sent you here. If it asks for a code, enter this one.", "hand_in_by_hand": "Copy this code or take a picture of it. Give it to whoever invited you, or enter it on the site that sent you here.", "leave": "Return and hand in", "error_title": "That did not work", "bad_link": "This link is not complete, or is for another study. Please open the link that you were given.", "id_in_use": "You have already started in another browser. Please go on there.", "find_return_code": "To go on here instead, open your link in the browser in which you began. It then shows a key at the top of the page.", "return_code": "To go on in another browser, open your link there and enter this key:", "return_code_label": "Your key", "bad_return_code": "That key is not right, or is no longer valid.", "ask_researcher": "If you cannot go on, ask the researcher to let you in again.", "no_cookie": "This page belongs to another browser, or its cookie is missing. Please allow cookies, then open the link that you were given.", "open_study": "Open the study", "bad_answers": "Those answers do not fit the page, so nothing was stored. Please go back and try again.", "busy": "We could not take that just now. Please wait a minute, then reload this page.", "language": "en", "direction": "ltr"}, "recorded": {"given_keys": ["name", "data.train", "data.test", "data.ood", "gold[1].name", "gold[1].keep", "arm[1].samples", "arm[1].name", "arm[1].branches", "arm[1].documents", "arm[1].words", "arm[1].pick", "arm[1].aggregate", "arm[1].effect", "survey[1].question", "simulate.relevant", "simulate.error"], "own_modules": {}, "package_hash": null, "reads_text": false, "arms_reading_text": [], "is_of_first_release": false, "added_ood": {}}}','.','["astro", "sport"]','{"train": "0b3b8372b1d728ddcf67bb0438345d49f3b6cf5bf4ca5c6e0428d22bd8736913", "test": "07883908d8c9e7b324cc27009578f89c95c27e3d94ce5fa6079e4b01527fffbe", "ood": "0766778ce0041455c525840f51c653f3ac270ac477ca7b8724747b2eb8d1822f", "list relevant.txt": "eaf06ad073402fb71576abd00f01e338753fa0cc9b9a257c9ea021047a214d6d"}','{"test": 0, "ood": 0}','{"relevant.txt": ["rocket", "orbit", "moon", "comet", "puck", "rink", "goal", "skate"]}','{"crowdclean": "0.2.0", "scikit-learn": "1.9.1", "numpy": "2.4.6", "scipy": "1.17.1", "pandas": "3.1.2", "icu4py": "1.2.0", "focus": "2"}','fixture',1000000.0,'{}','{}');
CREATE TABLE tasks (
	id INTEGER NOT NULL, 
	study_id INTEGER NOT NULL, 
	model_id INTEGER NOT NULL, 
	worker_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	leased_at DOUBLE NOT NULL, 
	expires_at DOUBLE NOT NULL, 
	submitted_at DOUBLE, 
	draft JSON NOT NULL, 
	remark TEXT, parts_sent_at JSON DEFAULT '[]' NOT NULL, 
	CONSTRAINT pk_tasks PRIMARY KEY (id), 
	CONSTRAINT fk_tasks_model_id FOREIGN KEY(model_id) REFERENCES models (id), 
	CONSTRAINT fk_tasks_study_id FOREIGN KEY(study_id) REFERENCES studies (id), 
	CONSTRAINT fk_tasks_worker_id FOREIGN KEY(worker_id) REFERENCES workers (id), 
	CONSTRAINT uq_tasks_worker_id_model_id UNIQUE (worker_id, model_id), 
	CONSTRAINT uq_tasks_worker_id_number UNIQUE (worker_id, number)
);
INSERT INTO "tasks" VALUES(1,1,3,1,1,'accepted',1000000.0,1000600.0,1000000.0,'{}',NULL,'[]');
INSERT INTO "tasks" VALUES(2,1,4,2,1,'accepted',1000000.0,1000600.0,1000000.0,'{}',NULL,'[]');
INSERT INTO "tasks" VALUES(3,1,5,3,1,'leased',1000000.0,1000600.0,NULL,'{"veto": ["the"], "history": ["{\"times_ms\": {\"veto\": {\"the\": 1000000000}}, \"page\": \"\", \"was_merged\": false}"]}',NULL,'[]');
CREATE TABLE trainings (
	id INTEGER NOT NULL, 
	model_id INTEGER NOT NULL, 
	parent_id INTEGER, 
	task_ids JSON NOT NULL, 
	basis JSON NOT NULL, 
	scores JSON NOT NULL, 
	decisions JSON NOT NULL, 
	summary JSON, 
	CONSTRAINT pk_trainings PRIMARY KEY (id), 
	CONSTRAINT fk_trainings_model_id FOREIGN KEY(model_id) REFERENCES models (id), 
	CONSTRAINT fk_trainings_parent_id FOREIGN KEY(parent_id) REFERENCES trainings (id)
);
INSERT INTO "trainings" VALUES(1,2,NULL,'[]','[]','{"test": {"accuracy": 1.0, "balanced_accuracy": 1.0, "macro_f1": 1.0, "auc": 1.0, "share:astro": 0.5, "share:sport": 0.5}, "ood": {"accuracy": 1.0, "balanced_accuracy": 1.0, "macro_f1": 1.0, "auc": 1.0, "share:astro": 0.5, "share:sport": 0.5}}','{"evidence": {}, "n_undecided": {}}','{"top_features": {"orbit": 1.6107055016007148, "rink": 1.5147131506981306, "comet": 1.4703662278739749, "goal": 1.3302654744986533, "skate": 1.3302654744986533, "rocket": 1.129897345842613, "moon": 0.8964090419524334, "puck": 0.6265599096154297}, "inferred": {}, "examples": []}');
INSERT INTO "trainings" VALUES(2,1,NULL,'[]','[]','{"test": {"accuracy": 1.0, "balanced_accuracy": 1.0, "macro_f1": 1.0, "auc": 1.0, "share:astro": 0.5, "share:sport": 0.5}, "ood": {"accuracy": 0.0, "balanced_accuracy": 0.0, "macro_f1": 0.0, "auc": 0.0, "share:astro": 0.5, "share:sport": 0.5}}','{"evidence": {}, "n_undecided": {}}','{"top_features": {"alpha": 1.1990497824208453, "monday": 1.1464936485110435, "north": 1.139658763613169, "friday": 1.121967244539865, "omega": 1.0934416165891716, "south": 1.07088967931444, "about": 0.5365295488268473, "after": 0.5078549977089468, "rink": 0.47918143370582206, "comet": 0.46062927528141606, "orbit": 0.44237393881885284, "again": 0.4227174753898469, "quite": 0.4184354735655945, "some": 0.3962792684633586, "today": 0.3843478112610381}, "inferred": {}, "examples": []}');
INSERT INTO "trainings" VALUES(3,3,2,'[1]','[1]','{"test": {"accuracy": 1.0, "balanced_accuracy": 1.0, "macro_f1": 1.0, "auc": 1.0, "share:astro": 0.5, "share:sport": 0.5}, "ood": {"accuracy": 1.0, "balanced_accuracy": 1.0, "macro_f1": 1.0, "auc": 1.0, "share:astro": 0.5, "share:sport": 0.5}}','{"evidence": {"alpha": -1.386294, "friday": -1.386294, "monday": -1.386294, "north": -1.386294, "omega": -1.386294, "quite": -1.386294, "some": -1.386294, "south": -1.386294, "the": -1.386294, "today": -1.386294, "very": -1.386294}, "n_undecided": {"rink": 1}}','{"top_features": {"orbit": 1.591155717593229, "rink": 1.4932722273295864, "comet": 1.4671209106934346, "skate": 1.3036088196268532, "goal": 1.2899293701294212, "rocket": 1.134029523927697, "moon": 0.8882596747228219, "puck": 0.6456599669390343, "after": 0.4285483138744244, "with": 0.3915580120479035, "and": 0.3847153813577797, "again": 0.367778344559714, "about": 0.361801414878582}, "inferred": {}, "examples": [{"fixed": true, "truth": "sport", "explanation": {"label": "sport", "probability": null, "weights": {"rink": 0.46987032890319824, "with": -0.0189321581274271, "again": -0.00928832683712244}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "11", "changes": {}, "label_after": null}}, {"fixed": true, "truth": "astro", "explanation": {"label": "astro", "probability": null, "weights": {"comet": 0.4143311083316803, "and": -0.011325327679514885, "with": -0.00038888980634510517}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "14", "changes": {}, "label_after": null}}]}');
INSERT INTO "trainings" VALUES(4,4,2,'[2]','[1, 2]','{"test": {"accuracy": 1.0, "balanced_accuracy": 1.0, "macro_f1": 1.0, "auc": 1.0, "share:astro": 0.5, "share:sport": 0.5}, "ood": {"accuracy": 1.0, "balanced_accuracy": 1.0, "macro_f1": 1.0, "auc": 1.0, "share:astro": 0.5, "share:sport": 0.5}}','{"evidence": {"after": -1.386294, "alpha": -1.386294, "friday": -1.386294, "monday": -1.386294, "north": -1.386294, "omega": -1.386294, "south": -1.386294, "the": -1.386294, "today": -1.386294, "very": -1.386294}, "n_undecided": {"comet": 1, "rink": 1}}','{"top_features": {"orbit": 1.621429978397664, "rink": 1.4905812071119338, "comet": 1.4894278207265692, "goal": 1.2892443557543216, "skate": 1.2452397783553373, "rocket": 1.175366274580496, "moon": 0.8719597006232754, "quite": 0.8260188130027033, "puck": 0.5668810202921332, "some": 0.5057927280140948, "with": 0.48172390680635335, "about": 0.46154610765435916, "again": 0.3716106931645239, "and": 0.35418159695025714}, "inferred": {}, "examples": [{"fixed": true, "truth": "astro", "explanation": {"label": "astro", "probability": null, "weights": {"orbit": 0.4455564022064209, "again": -0.02091578021645546}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "6", "changes": {}, "label_after": null}}, {"fixed": true, "truth": "sport", "explanation": {"label": "sport", "probability": null, "weights": {"goal": 0.46061971783638, "and": -0.02221432700753212}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "7", "changes": {}, "label_after": null}}]}');
CREATE TABLE versions (
	id INTEGER NOT NULL, 
	study_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	model TEXT NOT NULL, 
	arm TEXT, 
	decisions JSON NOT NULL, 
	probabilities JSON NOT NULL, 
	libraries JSON NOT NULL, 
	stored_at DOUBLE NOT NULL, 
	CONSTRAINT pk_versions PRIMARY KEY (id), 
	CONSTRAINT fk_versions_study_id FOREIGN KEY(study_id) REFERENCES studies (id), 
	CONSTRAINT uq_versions_study_id_number UNIQUE (study_id, number)
);
CREATE TABLE workers (
	id INTEGER NOT NULL, 
	study_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	participant TEXT, 
	session TEXT, 
	stage TEXT NOT NULL, 
	outcome TEXT, 
	n_quiz_tries INTEGER NOT NULL, 
	survey JSON NOT NULL, 
	exclusion TEXT, 
	joined_at DOUBLE NOT NULL, 
	waiting_since DOUBLE, 
	platform_status TEXT, 
	approved_at DOUBLE, seen_waiting_at DOUBLE, turned_away_at DOUBLE, readmitted_until DOUBLE, 
	CONSTRAINT pk_workers PRIMARY KEY (id), 
	CONSTRAINT fk_workers_study_id FOREIGN KEY(study_id) REFERENCES studies (id), 
	CONSTRAINT uq_workers_study_id_number UNIQUE (study_id, number), 
	CONSTRAINT uq_workers_study_id_participant UNIQUE (study_id, participant)
);
INSERT INTO "workers" VALUES(1,1,1,'nndK_im9BkmWAY-LG0UQsA','p1',NULL,'exit','done',0,'{"Comments?": "None"}',NULL,1000000.0,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workers" VALUES(2,1,2,'BY_0AE2yKt-TqKLT4DmwFQ','p2',NULL,'exit','done',0,'{"Comments?": "None"}',NULL,1000000.0,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workers" VALUES(3,1,3,'qR-7uQuWq9rWghcPY-iQ1w','p3',NULL,'task',NULL,0,'{}',NULL,1000000.0,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE INDEX ix_tasks_model_id ON tasks (model_id);
CREATE INDEX ix_tasks_study_id_state ON tasks (study_id, state);
CREATE INDEX ix_slots_task_id_model_id ON slots (task_id, model_id);
CREATE INDEX ix_models_state_study_id ON models (state, study_id);
CREATE INDEX ix_events_study_id ON events (study_id);
CREATE INDEX ix_workers_study_id_seen_waiting_at ON workers (study_id, seen_waiting_at);
CREATE INDEX ix_trainings_model_id ON trainings (model_id);
CREATE INDEX ix_served_predictions_kept_until ON served_predictions (kept_until);
COMMIT;
